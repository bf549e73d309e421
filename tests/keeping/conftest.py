"""Installations with a data folder and a migrated database of their own, in this process."""

import copy
import shutil
import sqlite3
from contextlib import closing, contextmanager

import dj_database_url
import pytest
from django.db import connection, connections
from django.test import override_settings

from keeping import schema, upgrading
from keeping.backups import making
from tests.keeping.furnishing import furnish

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "OPTIONS": {"transaction_mode": "IMMEDIATE", "init_command": "PRAGMA journal_mode=WAL"},
}


@contextmanager
def installation(home, url=None):
    home.mkdir(exist_ok=True)
    usual, usual_settings = connections["default"], connections.settings["default"]
    # The product's own options, unless the tests run on PostgreSQL.
    sqlite = usual_settings if usual_settings["ENGINE"] == SQLITE["ENGINE"] else SQLITE
    own = copy.deepcopy(sqlite) | {"NAME": str(home / "tocsin.sqlite3")}
    configured = {"default": dj_database_url.parse(url) if url else own}
    connections.settings.update(connections.configure_settings(configured))
    del connections["default"]
    try:
        with override_settings(HOME=home, MEDIA_ROOT=home / "files", MIGRATION_MODULES={}):
            yield home
    finally:
        connection.close()
        connections["default"], connections.settings["default"] = usual, usual_settings


@pytest.fixture(scope="session")
def original(tmp_path_factory, django_db_blocker):
    """A data folder with the furnished project, which no test changes. Beside it is its backup."""
    with django_db_blocker.unblock(), installation(tmp_path_factory.mktemp("a") / "home") as home:
        upgrading.upgrade(print)
        furnish()
        making.make(home.with_name("backup.zip"))
    return home


@pytest.fixture
def backup(original):
    return original.with_name("backup.zip")


@pytest.fixture
def at(tmp_path, django_db_blocker):
    """`with at(name):` works in another installation, which is empty at first."""
    with django_db_blocker.unblock():
        yield lambda name, url=None: installation(tmp_path / name, url)


@pytest.fixture
def home(original, at, tmp_path):
    """The test works in a copy of the original."""
    shutil.copytree(original, tmp_path / "home")
    with at("home") as path:
        yield path


@pytest.fixture
def unmigrated(original, monkeypatch):
    """A restore into SQLite starts from the original's tables, which is far quicker."""
    build = schema.build

    def copy_tables(migrations):
        if connection.vendor != "sqlite":
            return build(migrations)
        with closing(sqlite3.connect(original / "tocsin.sqlite3")) as source:
            return source.backup(connection.connection)

    monkeypatch.setattr(schema, "build", copy_tables)
