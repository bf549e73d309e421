"""Django's settings. Operators set the variables that docs/reference/commands.md lists."""

import os
import secrets
from importlib.util import find_spec
from pathlib import Path

import dj_database_url
import platformdirs
from django.conf import global_settings
from filelock import FileLock

from tocsin.logs import LOGGING  # noqa: F401
from tocsin.security import *  # noqa: F403
from tocsin.security import PUBLIC_HOST


def _listed(variable: str) -> list[str]:
    return [item.strip() for item in os.environ.get(variable, "").split(",") if item.strip()]


def _kept_secret(path: Path) -> str:
    with FileLock(path.with_suffix(".lock")):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


HOME = Path(os.environ.get("TOCSIN_HOME") or platformdirs.user_data_dir("tocsin"))
HOME = HOME.expanduser().resolve()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = os.environ.get("TOCSIN_DEBUG") == "1"
SECRET_KEY = os.environ.get("TOCSIN_SECRET_KEY") or _kept_secret(HOME / "secret-key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", PUBLIC_HOST, *_listed("TOCSIN_HOSTS")]
# Encoders that projects may use besides the ones Tocsin ships with: hub names or local folders.
ENCODERS = _listed("TOCSIN_ENCODERS")
# The T5 that writes drafts: a hub name or a local folder.
WRITER = os.environ.get("TOCSIN_WRITER") or "google/flan-t5-base"
# The hosts that sources and webhooks may call, and the folders that sources may watch.
OUTBOUND_HOSTS = _listed("TOCSIN_OUTBOUND_HOSTS")
SOURCE_FOLDERS = _listed("TOCSIN_SOURCE_FOLDERS")
# The project settings whose values only `learning` knows.
PROJECT_CHOICES = {
    "encoder": "learning.choices.encoders",
    "strategy": "learning.choices.strategies",
}

DATABASES = {
    "default": dj_database_url.parse(
        os.environ["DATABASE_URL"], conn_max_age=600, conn_health_checks=True
    )
    if os.environ.get("DATABASE_URL")
    else {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(HOME / "tocsin.sqlite3"),
        "CONN_MAX_AGE": None,
    }
}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # A transaction that reads before it writes can't wait for the lock, so all take it at once.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # Most builds of SQLite leave a deleted row's bytes in the file unless told otherwise.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000; PRAGMA secure_delete=1",
    }
else:
    # PostgreSQL's defaults are for spinning disks and long reports. Compiling a query or starting
    # helpers for it takes longer than a page does. `?options=` in DATABASE_URL replaces these.
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault(
        "options",
        "-c jit=off -c max_parallel_workers_per_gather=0 -c random_page_cost=1.1 -c work_mem=32MB",
    )
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Models and uploads: a folder, or a bucket as in s3://name/prefix.
_files = os.environ.get("TOCSIN_FILES") or str(HOME / "files")
if _files.startswith("s3://"):
    if not (find_spec("storages") and find_spec("boto3")):
        raise SystemExit("A bucket in TOCSIN_FILES needs `pip install 'django-storages[s3]'`.")
    _bucket, _, _prefix = _files.removeprefix("s3://").partition("/")
    STORAGES = global_settings.STORAGES | {
        "default": {
            "BACKEND": "storages.backends.s3.S3Storage",
            "OPTIONS": {
                "bucket_name": _bucket,
                "location": _prefix.strip("/"),
                "max_memory_size": 2**24,  # bytes; a larger download passes through the disk
            },
        }
    }
else:
    MEDIA_ROOT = Path(_files).expanduser().resolve()

BROKER_URL = os.environ.get("BROKER_URL") or f"sqla+sqlite:///{HOME / 'broker.sqlite3'}"
# Each kind of job, with its queue and its handler. Apps ask for work by these names.
JOBS = {
    "refit": ("quick", "learning.refit.run"),
    "import": ("bulk", "annotation.imports.run"),
    "index": ("bulk", "annotation.text_index.run"),
    "locate": ("bulk", "annotation.places.mentions.run"),
    "gazetteer": ("bulk", "annotation.places.gazetteers.run"),
    "area": ("bulk", "annotation.places.suggesting.run"),
    "score": ("bulk", "learning.scoring.run"),
    "shelve": ("bulk", "monitoring.search.shelves.run"),
    "assess": ("bulk", "learning.assessment.run"),
    "track": ("bulk", "monitoring.tracking.service.run"),
    "rank": ("bulk", "monitoring.triage.reranking.run"),
    "erase": ("bulk", "keeping.erasing.run"),
    "purge": ("bulk", "keeping.purging.run"),
    "communities": ("bulk", "monitoring.communities.service.run"),
    "adopt": ("train", "learning.portable.run"),
    "train": ("train", "learning.training.run"),
    "brief": ("brief", "summarization.briefings.run"),
    "rebrief": ("brief", "summarization.briefings.after_scoring"),
    "draft": ("brief", "summarization.drafts.service.run"),
    "poll": ("live", "monitoring.sources.turns.run"),
    "arrivals": ("live", "monitoring.sources.arrivals.run"),
    "alert": ("live", "monitoring.triage.delivering.run"),
}
# The queues whose jobs mostly wait on other people's servers, and how many run at once there.
JOB_THREADS = {"live": 12}
# What an app sets off by `jobs.service.announce`, without knowing who listens.
JOB_EVENTS = {
    "posts changed": ["refit", "index", "locate", "score", "shelve"],
    "posts arrived": ["arrivals"],
    "arrivals read": ["refit", "index", "locate"],
    "vectors made": ["shelve"],
    "labels changed": ["refit"],
    "posts scored": ["rebrief", "alert"],
    "model changed": ["refit", "score"],
}
# Called with the ids of wordings that are about to be deleted, by indexes that no key ties to them.
WORDING_INDEXES = ["monitoring.search.shelves.forget"]
# Finds the posts for a briefing on a standing question.
BRIEFING_QUESTIONS = "monitoring.questions.answers.for_briefing"
# Called at each heartbeat of a worker, to request the jobs that have fallen due.
JOB_SCHEDULES = [
    "keeping.purging.request_due",
    "monitoring.sources.turns.request_due",
    "monitoring.triage.delivering.request_due",
    "monitoring.triage.reranking.request_due",
    "summarization.briefings.request_due",
]

INSTALLED_APPS = [
    "frontend",
    "monitoring",
    "summarization",
    "learning",
    "annotation",
    "jobs",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "tocsin.metrics.timed",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "tocsin.screening.without_nul",
    "tocsin.full_disk.Explained",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "frontend.pages.context",
                "tocsin.full_disk.context",
            ]
        },
    }
]
FORM_RENDERER = "frontend.forms.Renderer"
ROOT_URLCONF = "tocsin.urls"
WSGI_APPLICATION = "tocsin.wsgi.application"
TEST_RUNNER = "tests.runner.Pytest"
TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
STATIC_ROOT = None
WHITENOISE_USE_FINDERS = True  # served from the installed packages: nothing to collect

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "sign-in"
# Browsers share cookies between the ports of a host, so the default names would clash with
# any other Django site on this machine.
SESSION_COOKIE_NAME = "tocsin_session"
CSRF_COOKIE_NAME = "tocsin_csrf"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.api.tokens.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotation.api.errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,  # `format` names an export's format
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tocsin",
    "DESCRIPTION": "Send a token from your account page as `Authorization: Bearer TOKEN`.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": r"/api(/projects/\{project\}(?=/.))?",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
