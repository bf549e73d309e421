"""Counts by place as GeoJSON, and as CSV with Humanitarian Exchange Language (HXL) hashtags."""

import csv
import io
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import orjson
from django.utils.text import slugify

from annotation import bulk
from annotation.formats.spreadsheets import inert
from annotation.models import Mention, Place, PostClass, Project
from annotation.places import lookup
from annotation.places.entries import POINT
from monitoring.places.counts import Counts, Row


class Format(NamedTuple):
    title: str
    media_type: str
    write: Callable[[Project, Counts], bytes]


def place_json(place: Place) -> dict[str, Any]:
    return {
        "code": place.code,
        "name": place.name,
        "area": place.area,
        "level": None if place.level == POINT else place.level,
        "latitude": place.latitude,
        "longitude": place.longitude,
    }


def mention_json(mention: Mention) -> dict[str, Any]:
    place = mention.place and place_json(mention.place)
    return {"name": mention.written, "basis": mention.basis, "place": place}


def as_json(counts: Counts) -> dict[str, Any]:
    return {
        "places": [
            place_json(row.place)
            | _totals(row)
            | {"labels": {each.name: count for each, count in row.classes.most_common() if each}}
            for row in counts.rows
        ],
        "ambiguous": [{"name": each.written, "posts": each.posts} for each in counts.ambiguous],
        "considered": counts.considered,
        "placed": counts.placed,
        "complete": counts.complete,
        "credit": counts.gazetteer.credit,
    }


def geojson(project: Project, counts: Counts) -> bytes:
    """Properties are flat, so that a GIS can style by any of them."""
    rows, columns = counts.rows, _class_columns(project, counts)
    outlined = Place.objects.filter(pk__in=bulk.among(row.place.pk for row in rows))
    outlines = dict(outlined.exclude(outline="").values_list("pk", "outline"))
    features = [
        {
            "type": "Feature",
            "id": row.place.code,
            "geometry": _geometry(row.place, outlines.get(row.place.pk)),
            "properties": place_json(row.place)
            | _totals(row)
            | {f"posts_{each.name}": row.classes[each] for each in columns},
        }
        for row in rows
    ]
    credit = {"attribution": counts.gazetteer.credit} if counts.gazetteer.credit else {}
    collection = {"type": "FeatureCollection", **credit, "features": features}
    return orjson.dumps(collection, option=orjson.OPT_APPEND_NEWLINE)


def hxl(project: Project, counts: Counts) -> bytes:
    rows, class_columns = counts.rows, _class_columns(project, counts)
    codes = bulk.among({code for row in rows for code in row.place.codes})
    areas = lookup.places(project).filter(code__in=codes).exclude(level=POINT)
    by_code = {each.code: each for each in areas}
    levels = sorted({each.level for each in areas})
    columns = [("Place", "#loc+name"), ("Code", "#loc+code"), ("Kind", "#loc+type")]
    for level in levels:
        title, tag = (f"Admin {level}", f"#adm{level}") if level else ("Country", "#country")
        columns += [(title, f"{tag}+name"), (f"{title} code", f"{tag}+code")]
    columns += [("Latitude", "#geo+lat"), ("Longitude", "#geo+lon")]
    columns += [(f"Posts{note}", f"#indicator+num+{name}") for name, note in _TOTALS.items()]
    attributes = _attributes(class_columns)
    columns += [(each.title, f"#indicator+num+{attributes[each]}") for each in class_columns]
    columns.append(("Gazetteer", "#meta+source"))

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([inert(cell) for cell in line] for line in zip(*columns, strict=True))
    for row in rows:
        place = row.place
        line = {by_code[code].level: by_code[code] for code in place.codes if code in by_code}
        cells = [place.name, place.code, "place" if place.level == POINT else f"adm{place.level}"]
        for level in levels:
            cells += [line[level].name, line[level].code] if level in line else ["", ""]
        numbers = [place.latitude, place.longitude, *_totals(row).values()]
        numbers += [row.classes[each] for each in class_columns]
        source = counts.gazetteer.credit or counts.gazetteer.title
        writer.writerow([*map(inert, cells), *numbers, inert(source)])
    return text.getvalue().encode("utf-8-sig")  # with no mark, Excel takes it for a code page


_TOTALS = {"posts": "", "texts": " without reposts", "named": " that name it itself"}
FORMATS = {
    "geojson": Format("GeoJSON", "application/geo+json", geojson),
    "csv": Format("CSV with HXL tags", "text/csv; charset=utf-8", hxl),
}


def _totals(row: Row) -> dict[str, int]:
    return {name: getattr(row, name) for name in _TOTALS}


def _class_columns(project: Project, counts: Counts) -> list[PostClass]:
    used = {each for row in counts.every.values() for each in row.classes}
    return [each for each in project.classes.all() if each in used or not each.retired]


def _attributes(classes: list[PostClass]) -> dict[PostClass, str]:
    """An attribute has only ASCII letters, digits and underscores."""
    found: dict[PostClass, str] = {}
    for each in classes:
        name = f"class_{re.sub(r'[-_]+', '_', slugify(each.name))}"
        found[each] = f"{name}{each.pk}" if name in (*found.values(), "class_") else name
    return found


def _geometry(place: Place, outline: str | None) -> dict[str, Any] | None:
    if outline:
        return {"type": "MultiPolygon", "coordinates": orjson.Fragment(outline)}
    if place.latitude is None:
        return None
    return {"type": "Point", "coordinates": [place.longitude, place.latitude]}
