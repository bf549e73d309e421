from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    _Field = models.Field[Any, Any]
else:
    _Field = models.Field


class IntegersField(_Field):
    """A tuple of integers, such as class ids, stored as ",3,7,".

    Unlike JSON it can be indexed, grouped by and searched (`classes__has=3`) in the same way on
    SQLite and PostgreSQL, and unlike a join table it is written with its row.
    """

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else "," + "".join(f"{number}," for number in value)

    def from_db_value(self, value: str | None, *_: Any) -> tuple[int, ...] | None:
        return self.to_python(value)

    def to_python(self, value: Any) -> tuple[int, ...] | None:
        if isinstance(value, str):
            return tuple(map(int, value.split(",")[1:-1]))
        return None if value is None else tuple(value)

    def value_to_string(self, obj: models.Model) -> Any:
        return self.get_prep_value(self.value_from_object(obj))


@IntegersField.register_lookup
class Has(models.Lookup):
    lookup_name = "has"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, params = self.process_lhs(compiler, connection)
        return f"{column} LIKE %s", [*params, f"%,{int(self.rhs)},%"]


def has_any(field: str, numbers: Iterable[int]) -> models.Q:
    conditions = (models.Q(**{f"{field}__has": each}) for each in numbers)
    return reduce(or_, conditions, models.Q(pk__in=[]))
