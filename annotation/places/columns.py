"""What each column of a gazetteer holds, by its HXL hashtag or else by its name.

The names are those of HDX's Common Operational Datasets, old and new (ADM2_EN, ADM2ALT1EN,
admin2Name_en, adm2_name1, ADM2_PCODE), of GADM and geoBoundaries, and those that people type.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from annotation.places import spelling
from annotation.places.entries import POINT


class Column(NamedTuple):
    role: str  # name, spellings, code, latitude or longitude
    level: int = POINT


_NAMES = {
    "name": "name placename place location locationname locality settlement settlementname village "
    "villagename town city site sitename featurename(en)? popplace shapename nom nombre nome "
    "localidad localite localidade lugar ort",
    "spellings": r"(alt|alternate|alternative|other|local)(name|spelling)s?\d* spellings? "
    r"alias(es)?\d* alt\d* aka variants? asciiname name[a-z]{2} name\d feature(name|alt|ref)\w* "
    r"refname",
    "code": "pcode code placecode locationcode featurepcode shapeid geonameid codigo id",
    "latitude": "lat latitude latitud centerlat centrelat pointy ycoord y breite",
    "longitude": "lon lng long longitude longitud centerlon centrelon pointx xcoord x lange",
}
_PLAIN = {role: [re.compile(each) for each in names.split()] for role, names in _NAMES.items()}
_AREAS = {"region": 1, "state": 1, "province": 2, "county": 3, "district": 3, "municipality": 4}
_ADMINISTRATIVE = re.compile(r"adm(?:in)?([0-5])(.*)")
_GADM = re.compile(r"(name|varname|gid)_([0-5])", re.IGNORECASE)
_HASHTAG = re.compile(r"#([a-z]\w*)((?:\s*\+\s*\w+)*)")


def is_hxl(cells: Sequence[str]) -> bool:
    filled = [each.lower() for each in cells if each]
    return bool(filled) and all(map(_HASHTAG.fullmatch, filled))


def of(header: Sequence[str], hashtags: Sequence[str] = ()) -> dict[int, Column]:
    """By position. Of several columns with names for one level, the first has the name itself."""
    ranked = []
    for index in range(max(len(header), len(hashtags))):
        tag = _tagged(hashtags[index]) if index < len(hashtags) else None
        found = (tag, 0) if tag else _titled(header[index]) if index < len(header) else None
        if found:
            ranked.append((found[1], index, found[0]))
    columns: dict[int, Column] = {}
    for _, index, column in sorted(ranked):
        if column.role == "spellings" or column not in columns.values():
            columns[index] = column
        elif column.role == "name" and (column.level < POINT or hashtags):
            columns[index] = Column("spellings", column.level)
    levels = {each.level for each in columns.values() if each.role == "name"}
    if levels and POINT not in levels:  # then "P-code" and "Alt names" are the narrowest area's
        for index, column in columns.items():
            moved = Column(column.role, max(levels))
            loose = column.level == POINT and column.role in ("code", "spellings")
            if loose and (column.role == "spellings" or moved not in columns.values()):
                columns[index] = moved
    return columns if levels else {}


def _tagged(cell: str) -> Column | None:
    if not (found := _HASHTAG.fullmatch(cell.lower())):
        return None
    tag, attributes = found[1], set(re.findall(r"\w+", found[2]))
    if tag == "geo":
        axes = {"lat": "latitude", "lon": "longitude"}
        return next((Column(role) for axis, role in axes.items() if axis in attributes), None)
    level = {"loc": POINT, "country": 0, **{f"adm{n}": n for n in range(1, 6)}}.get(tag)
    if level is None or "type" in attributes:
        return None
    if attributes & {"code", "pcode", "v_pcode"}:
        return Column("code", level)
    other = any(each.startswith(("alt", "alias")) for each in attributes)
    return Column("spellings" if other else "name", level)


def _titled(title: str) -> tuple[Column, int] | None:
    """With its rank among the columns that could have the same role."""
    if gadm := _GADM.fullmatch(title):
        role = {"name": "name", "varname": "spellings", "gid": "code"}[gadm[1].lower()]
        return Column(role, int(gadm[2])), 1
    key = re.sub(r"[ _]", "", spelling.key(re.sub(r"\(.*\)", "", title)))
    if found := _ADMINISTRATIVE.fullmatch(key):
        level, rest = int(found[1]), found[2]
        if rest in ("pcode", "code", "pcod", "id"):
            return Column("code", level), 1 + (rest != "pcode")
        if rest.startswith(("alt", "ref")):
            return Column("spellings", level), 1
        if re.fullmatch(r"(name)?([a-z]{2}|\d)?", rest):
            return Column("name", level), 1 if rest in ("", "en", "name", "nameen") else 2
        return None
    for word, level in _AREAS.items():
        if key in (word, f"{word}name", f"{word}code", f"{word}pcode"):
            return Column("code" if key.endswith("code") else "name", level), 3
    for role, patterns in _PLAIN.items():
        for rank, pattern in enumerate(patterns, 1):
            if pattern.fullmatch(key):
                return Column(role), rank
    return None
