"""The times in one file. Whether 01/02 is in January or February is settled by all its rows."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import Any

from dateutil import parser

from annotation.reading.options import DAY_FIRST, MONTH_FIRST
from jobs.problem import Problem

_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./ -]) ?(\d\d?)\2 ?\d\d")
_COUNT = re.compile(r"\d{5}(\.\d+)?|\d{9,10}(\.\d+)?|1\d{12}(\.0)?|\d{16}|\d{19}")
_UNKNOWN = {"", "-", "n/a", "na", "nan", "nat", "none", "null", "unknown"}
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001
_LONGEST = 200
_NO_YEAR = datetime(4, 1, 1)  # noqa: DTZ001
# Abbreviations that mean one thing. IST, CST, BST and PST each mean several.
_HOURS = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PDT": -7, "CET": 1, "CEST": 2}
_HOURS |= {"EET": 2, "EEST": 3, "WAT": 1, "CAT": 2, "EAT": 3, "PHT": 8, "JST": 9, "AEST": 10}


class NotADate(Problem):
    pass


class Dates:
    def __init__(self, zone: tzinfo, order: str = "") -> None:
        self.zone, self.order = zone, order
        self.doubtful = ""  # the first value that was read before the order was known
        self.zoneless = False

    def read(self, value: Any) -> datetime | None:
        text = value.isoformat() if isinstance(value, date) else str(value).strip()
        if value is None or text.lower() in _UNKNOWN:
            return None
        try:
            moment = self._parse(text[:_LONGEST])
            if moment.year < 1900 or (text.isdigit() and len(text) < 5):  # a year alone
                raise ValueError
            if moment.tzinfo is None:
                self.zoneless, moment = True, moment.replace(tzinfo=self.zone)
            return moment.astimezone(UTC)
        except (ValueError, ArithmeticError) as error:
            raise NotADate(
                f"“{text[:60]}” is not a date. Write it like 2026-03-14 18:30, or say that the "
                "file has no times (--column created_at=)."
            ) from error

    def _parse(self, text: str) -> datetime:
        if _COUNT.fullmatch(text):
            return _counted(float(text))
        try:
            return datetime.fromisoformat(text)  # a hundred times quicker than the general parser
        except ValueError:
            return parser.parse(
                # dateutil would take GMT+8 as POSIX does, for eight hours west.
                re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)| \([\w ]+\)$", " ", text),
                default=_NO_YEAR,
                dayfirst=self._day_first(text),
                tzinfos=self._named_zone,
            )

    def _day_first(self, text: str) -> bool:
        found = _DAY_AND_MONTH.search(text)
        if not found or int(found[1]) == int(found[3]) or min(int(found[1]), int(found[3])) > 12:
            return False
        shown = DAY_FIRST if int(found[1]) > 12 else MONTH_FIRST if int(found[3]) > 12 else ""
        if shown and self.order and shown != self.order:
            raise Problem(f"“{text}” is {shown}, but the other dates are taken as {self.order}.")
        # No country writes the month first with dots.
        self.order = self.order or shown or (DAY_FIRST if found[2] == "." else "")
        if not self.order:
            self.doubtful = self.doubtful or text
        return self.order == DAY_FIRST

    def _named_zone(self, name: str | None, seconds: int | None) -> tzinfo | None:
        if seconds is not None:
            return timezone(timedelta(seconds=seconds))
        if name is None:
            return None
        for month in (1, 7):
            if (local := datetime(2025, month, 1, tzinfo=self.zone)).tzname() == name:
                return timezone(local.utcoffset() or timedelta())
        if name in _HOURS:
            return timezone(timedelta(hours=_HOURS[name]))
        raise Problem(
            f"The time zone “{name}” is unknown, or means different places. Say which zone the "
            "file is in (--time-zone Asia/Kolkata)."
        )


def _counted(number: float) -> datetime:
    """Days as spreadsheets count them, or Unix time in seconds or any thousandth of them."""
    if number < 100_000:
        return _SPREADSHEET_DAY_ZERO + timedelta(seconds=round(number * 86_400))
    while number >= 1e10:
        number /= 1000
    return datetime.fromtimestamp(number, UTC)
