"""Turns a gazetteer's rows into entries. A row gives a place, and the areas that it lies in."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median_low

from annotation.places import spelling
from annotation.places.columns import Column
from annotation.places.entries import LONGEST_NAME, MOST_PLACES, POINT, Entry, Outline, lineage
from jobs.problem import Problem

LONGEST_CODE = 100
_NOTHING = {"", "-", "na", "n/a", "nan", "null", "<null>", "none", "#n/a"}
_DEGREES = re.compile(
    r"""([+-]?)(\d+(?:[.,]\d+)?)\s*°?\s*(?:(\d+(?:[.,]\d+)?)\s*['′’]\s*)?
    (?:(\d+(?:[.,]\d+)?)\s*(?:["″”]|'')\s*)?([NSEW]?)""",
    re.VERBOSE | re.IGNORECASE,
)


class Collector:
    def __init__(self) -> None:
        self.by_code: dict[str, Entry] = {}
        self.rows = 0

    def add(
        self,
        where: str,
        roles: Mapping[int, Column],
        cells: Sequence[str],
        point: tuple[float, float] | None = None,
        outline: Outline | None = None,
    ) -> None:
        given: dict[Column, list[str]] = defaultdict(list)
        for index, column in roles.items():
            if index < len(cells) and cells[index].lower() not in _NOTHING:
                given[column].append(cells[index])
        levels = sorted(column.level for column in given if column.role == "name")
        names = {spelling.key(given[Column("name", level)][0]) for level in levels}
        if names and names <= {"", "total", "grand total"}:
            return
        point = point or _point(where, given)
        if not levels:
            if Column("code", max(each.level for each in roles.values())) in given:
                raise Problem(f"The place in {where} has a code but no name.")
            return  # a note under the table
        entry = None
        for level in levels:
            entry = self._entry(where, level, given, entry, point if level == POINT else None)
        assert entry
        if point and entry.latitude is None:
            entry.latitude, entry.longitude = point
        entry.outline = entry.outline or outline or []
        self.rows += 1
        if len(self.by_code) > MOST_PLACES:
            raise Problem(f"A gazetteer may have {MOST_PLACES:,} places. Keep your area's.")

    def entries(self) -> list[Entry]:
        countries = [each for each in self.by_code.values() if each.level == 0]
        if len(countries) == 1 < len(self.by_code):  # then every post is about it
            del self.by_code[countries[0].code]
        inside = defaultdict(list)
        for each in self.by_code.values():
            for area in lineage(each, self.by_code)[:-1] if each.latitude is not None else ():
                inside[area.code].append(each)
        for code, own in inside.items():
            if (area := self.by_code[code]).latitude is None:
                area.latitude = median_low(each.latitude or 0 for each in own)
                area.longitude = median_low(each.longitude or 0 for each in own)
        return list(self.by_code.values())

    def _entry(
        self,
        where: str,
        level: int,
        given: Mapping[Column, list[str]],
        parent: Entry | None,
        point: tuple[float, float] | None,
    ) -> Entry:
        [name] = given[Column("name", level)]
        [code] = given.get(Column("code", level), [""])
        others = given.get(Column("spellings", level), [])
        spellings = [each.strip() for cell in others for each in re.split(r"[;,|/]", cell)]
        if max(map(len, [name, *spellings])) > LONGEST_NAME or len(code) > LONGEST_CODE:
            raise Problem(
                f"In {where}, a name has over {LONGEST_NAME} characters or a code over "
                f"{LONGEST_CODE}. Is a quotation mark missing?"
            )
        if re.fullmatch(r"\d[.,]\d+E\+\d+", code):
            raise Problem(
                f"A spreadsheet has rounded the code in {where} to {code}. Save it as text."
            )
        code = code or self._made_up(name, parent, point)
        new = Entry(code, name, level, parent.code if parent else "")
        entry = self.by_code.setdefault(code, new)
        same_place = entry.level == level or entry is parent
        if spelling.key(entry.name) != spelling.key(name):
            # A row for each spelling is common. A code that moves to another spot is a mistake.
            if not same_place or _apart(entry, point) or entry.parent not in ("", new.parent):
                raise Problem(
                    f"In {where}, “{name}” has the code {code}, which is “{entry.name}”’s."
                )
            spellings.append(name)
        if entry is not parent:
            entry.parent = entry.parent or new.parent
        entry.spellings = list(dict.fromkeys(filter(None, [*entry.spellings, *spellings])))
        return entry

    def _made_up(self, name: str, parent: Entry | None, point: tuple[float, float] | None) -> str:
        """A code that is the same when the file comes again."""
        code = spelling.key(name).replace(" ", "-")[:LONGEST_CODE]
        # The slash keeps it from being taken for a name that someone typed.
        code = f"{parent.code[-LONGEST_CODE:] if parent else ''}/{code}"
        if point and code in self.by_code and _apart(self.by_code[code], point):
            return f"{code}@{point[0]:.3f}:{point[1]:.3f}"
        return code


def _apart(entry: Entry, point: tuple[float, float] | None) -> bool:
    if not point or entry.latitude is None or entry.longitude is None:
        return False
    return abs(entry.latitude - point[0]) + abs(entry.longitude - point[1]) > 0.01


def _point(where: str, given: Mapping[Column, list[str]]) -> tuple[float, float] | None:
    north, east = (given.get(Column(axis), [""])[0] for axis in ("latitude", "longitude"))
    if not (north or east):
        return None
    if not (north and east):
        missing = "longitude" if north else "latitude"
        raise Problem(f"The {missing} in {where} is missing. Give both coordinates, or neither.")
    return _degrees(where, "latitude", north, 90), _degrees(where, "longitude", east, 180)


def _degrees(where: str, axis: str, typed: str, most: int) -> float:
    if found := _DEGREES.fullmatch(typed.replace("−", "-").lstrip("'")):
        sign, *parts, side = found.groups("0")
        size = sum(float(each.replace(",", ".")) / 60**power for power, each in enumerate(parts))
        if size <= most:
            return round(-size if sign == "-" or side.upper() in ("S", "W") else size, 6)
    raise Problem(
        f"The {axis} in {where} is “{typed[:40]}”. It must be degrees from -{most} to {most}, "
        "such as 11.24. Are the columns swapped, or in metres?"
    )
