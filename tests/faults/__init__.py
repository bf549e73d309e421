"""The harness that kills Tocsin's processes. Its posts need Django, also outside pytest."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
django.setup()
