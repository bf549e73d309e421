"""Thousands of rows at a time, without the work that Django does for each row and each value."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from django.db import connection, models
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL

MANY = 50_000  # rows, which take as long to list as a page takes to find by asking of each


def insert(model: type[models.Model], names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """The rows hold a value for each named column, as the database takes it."""
    if not rows:
        return
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, names))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(names))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)


def among(values: Iterable[int] | Iterable[str]) -> RawSQL | list[Any]:
    """The right side of an `__in`, in one piece. A parameter for each value is far slower."""
    listed = list(values)
    if listed and connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [orjson.dumps(listed).decode()])
    if listed and all(isinstance(each, int) for each in listed):
        # Not a subquery: PostgreSQL plans a list well even before it has a table's statistics.
        return RawSQL(",".join(map(str, listed)), [])
    return listed


def are_many(rows: QuerySet) -> bool:
    """Whether SQLite needs telling that they are. PostgreSQL keeps statistics of its own."""
    return connection.vendor == "sqlite" and rows.order_by()[MANY:].exists()


def one_of(field: str, rows: QuerySet) -> Q:
    """That the field holds one of these rows' ids. Few are listed, and many are looked up."""
    if are_many(rows):
        return Q(Exists(rows.filter(pk=OuterRef(field))))
    return Q(**{f"{field}__in": rows.values("pk")})


def update(model: type[models.Model], names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """As `insert`, with each row's id after its values."""
    if not rows:
        return
    quote = connection.ops.quote_name
    changes = ", ".join(f"{quote(name)} = %s" for name in names)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quote(model._meta.db_table)} SET {changes} WHERE id = %s", rows
        )


def keys(rows: QuerySet) -> Sequence[int]:
    """The rows' primary keys, in order, at eight bytes each."""
    return array("q", rows.order_by("pk").values_list("pk", flat=True).iterator(10_000))
