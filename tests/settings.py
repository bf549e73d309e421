"""Tocsin's settings with a scratch data folder. DATABASE_URL moves the tests to PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["TOCSIN_HOME"] = tempfile.mkdtemp(prefix="tocsin-tests-")
os.environ.pop("BROKER_URL", None)
os.environ.pop("TOCSIN_FILES", None)
atexit.register(shutil.rmtree, os.environ["TOCSIN_HOME"], ignore_errors=True)

from tocsin.settings import *  # noqa: E402, F403
from tocsin.settings import DATABASES, HOME  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # On a file, as races between threads are real only there.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
