"""Makes `manage.py test` run pytest, in a process of its own so that it gets the test settings."""

import os
import subprocess
import sys


class Pytest:
    def __init__(self, failfast=False, **options):
        self.options = ["--exitfirst"] if failfast else []

    def run_tests(self, paths):
        env = {**os.environ, "DJANGO_SETTINGS_MODULE": "tests.settings"}
        return subprocess.call([sys.executable, "-m", "pytest", *self.options, *paths], env=env)
