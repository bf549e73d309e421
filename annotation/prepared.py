"""Queries that are written in the ORM, but turned into SQL only once.

Building a query takes Django some ten times as long as the database takes to answer it, and
"save and next" has twenty. A decorated function runs once, on stand-ins for its arguments, so it
may use them only as values in its query. They are numbers, strings, times, UUIDs, model instances
(for their keys), or lists of those, and never None. Look for a key in a list with
`In(F(...), ids)`, as `__in` on a relation takes plain values only.
"""

from collections.abc import Callable, Sequence
from copy import copy
from functools import wraps
from itertools import count, islice
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model, QuerySet, Value

LONGEST_LIST = 3  # each length is a statement of its own, so longer lists go the usual way

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")
Statement = Callable[[Sequence[Any]], Any]


def rows(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """For a function that returns a queryset. Calling it gives the rows."""

    def prepare(build: Any, stand_ins: Sequence[Any]) -> Statement:
        queryset = build(*stand_ins)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()

        def fetch(values: Sequence[Any]) -> list[Row]:
            # Django still makes the rows into objects. Only the compiling is taken from it.
            compiled: Any = copy(compiler)
            compiled.connection = connections[DEFAULT_DB_ALIAS]
            compiled.as_sql = lambda: (sql, _filled(params, values))
            fresh = queryset.all()
            fresh.query.get_compiler = lambda *_, **__: compiled
            return list(fresh)

        return fetch

    return _once(build, prepare, unprepared=list)


def change(write: Callable[Arguments, object]) -> Callable[Arguments, None]:
    """For a function that makes one `update` or one `delete` with no cascade, in a transaction."""

    def prepare(write: Any, stand_ins: Sequence[Any]) -> Statement:
        noted = []

        def note(execute: Any, sql: str, params: Any, *_: Any) -> None:
            noted.append((sql, params))

        with connections[DEFAULT_DB_ALIAS].execute_wrapper(note):
            write(*stand_ins)
        [(sql, params)] = noted

        def execute(values: Sequence[Any]) -> None:
            with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
                cursor.execute(sql, _filled(params, values))

        return execute

    return _once(write, prepare, unprepared=lambda _: None)


class _StandIn(Value):
    """Takes its type from the first call's value, and stays in the SQL's parameters as itself."""

    def __init__(self, value: Any, position: int) -> None:
        super().__init__(value)
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]

    def __conform__(self, protocol: Any) -> str:
        """How SQLite quotes it for the log of queries, which Django keeps when debugging."""
        return "?"


def _once(function: Any, prepare: Callable[..., Statement], unprepared: Any) -> Any:
    statements: dict[tuple[str, tuple[int | None, ...]], Statement] = {}

    @wraps(function)
    def run(*arguments: Any) -> Any:
        lengths = tuple(len(each) if isinstance(each, list) else None for each in arguments)
        if any(length is not None and not 0 < length <= LONGEST_LIST for length in lengths):
            return unprepared(function(*arguments))
        flat = [item for each in arguments for item in (each if isinstance(each, list) else [each])]
        values = [each.pk if isinstance(each, Model) else each for each in flat]
        if (key := (connection.vendor, lengths)) not in statements:
            made = map(_StandIn, values, count())
            shaped = [next(made) if n is None else list(islice(made, n)) for n in lengths]
            statements[key] = prepare(function, shaped)
        return statements[key](values)

    return run


def _filled(params: Sequence[Any], values: Sequence[Any]) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [
        each.output_field.get_db_prep_value(values[each.position], connection)
        if isinstance(each, _StandIn)
        else each
        for each in params
    ]
