from collections.abc import Sequence
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from annotation.reading.columns import NAMES
from jobs.problem import Problem

DATE_ORDERS = DAY_FIRST, MONTH_FIRST = "day-first", "month-first"


@dataclass(frozen=True)
class Options:
    """What a person may say about a file. Whatever they leave blank is worked out from it."""

    format: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # by field; "" says that there is none
    date_order: str = ""
    time_zone: str = ""  # of the times that name none
    encoding: str = ""
    skip_refused: bool = False

    def __post_init__(self) -> None:
        if unknown := self.columns.keys() - NAMES.keys():
            raise Problem(f"“{min(unknown)}” is not a field. The fields are: {', '.join(NAMES)}.")
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError) as error:
            raise Problem(f"“{self.encoding}” is not an encoding. Try utf-8 or cp1252.") from error
        try:
            ZoneInfo(self.time_zone or "UTC")
        except (KeyError, ValueError, OSError) as error:
            raise Problem(f"“{self.time_zone}” is not a time zone such as Asia/Manila.") from error


def named_columns(pairs: Sequence[str]) -> dict[str, str]:
    if not all("=" in each for each in pairs):
        raise Problem("Name a column as FIELD=NAME, as in text=Message.")
    return {field: name for field, _, name in (each.partition("=") for each in pairs)}
