"""Which migrations a database or a backup has had, and the tables that those make."""

from collections.abc import Collection
from functools import cache

from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from jobs.problem import Problem

Migration = tuple[str, str]  # an app and a name
Tables = dict[str, type[models.Model]]


class Newer(Problem):
    pass


def applied() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def pending(migrations: Collection[Migration], holder: str = "This database") -> set[Migration]:
    """Those of this release that are not among them. Refuses any that it does not know."""
    known = MigrationLoader(None).graph.nodes
    if unknown := sorted(set(migrations) - known.keys()):
        raise Newer(
            f"{holder} is from a newer release of Tocsin (it has had the migration "
            f"{'.'.join(unknown[0])!r}). Upgrade Tocsin to use it. Nothing was changed."
        )
    return known.keys() - set(migrations)


def tables(migrations: Collection[Migration]) -> Tables:
    """Every app's, by name, with the fields that they had then and none of today's methods."""
    return _tables(frozenset(migrations))


@cache
def _tables(migrations: frozenset[Migration]) -> Tables:
    apps = MigrationLoader(None).project_state(sorted(migrations)).apps
    found = apps.get_models(include_auto_created=True)
    return {each._meta.db_table: each for each in found if each._meta.can_migrate(connection)}


def build(migrations: Collection[Migration]) -> None:
    """Bring an empty database to that state, and no further."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    wanted = dict.fromkeys(
        step for each in sorted(migrations) for step in graph.forwards_plan(each)
    )
    executor.migrate(None, plan=[(graph.nodes[each], False) for each in wanted])
