"""A team's own gazetteer: the rows of its CSV, Excel and GeoJSON files, zipped or not."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from annotation.places import columns, shapes
from annotation.places.entries import Entry
from annotation.places.rows import Collector
from annotation.reading import limits, sources, tables
from annotation.reading.sources import Source
from jobs.problem import Problem

MOST_BYTES = 300 * limits.MB  # GeoJSON is read whole
_ROWS_ABOVE = 30
_JSON = re.compile(r'[\s\ufeff]*(\{\s*"|\[\s*\{)')
_OTHER_MAPS = {".shp", ".dbf", ".gpkg", ".gdb", ".kml", ".kmz", ".topojson"}


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Problem(
            f"A gazetteer's file may have {MOST_BYTES // limits.MB} MB. Simplify its outlines, or "
            "use its table."
        )


def read(files: Sequence[tuple[Path, str]]) -> list[Entry]:
    """The files come with their names. A place that is in several of them is one entry."""
    found = Collector()
    for path, name in files:
        try:
            _read_file(path, name, found)
        except Problem as problem:
            raise Problem(f"{name}: {problem}") from problem
    return found.entries()


def _read_file(path: Path, name: str, found: Collector) -> None:
    rows_before, seen = found.rows, []
    with ExitStack() as stack:
        inside, others = sources.unpack(path, name, "", stack, {".geojson", ".shp"})
        for source in inside:
            check_size(source.size)
            if source.suffix in _OTHER_MAPS:
                others.append(source.name)
            elif source.workbook:
                for sheet in tables.sheets(source, {}):
                    seen += _read_table(sheet, f"sheet {sheet.sheet}, row", found)
            elif _JSON.match(head := source.head(20_000)):
                seen += _read_features(source, found)
            elif head.strip():
                seen += _read_table(_delimited(source, head), "row", found)
    if found.rows > rows_before:
        return
    if any(Path(each).suffix.lower() in _OTHER_MAPS for each in others):
        raise Problem("Tocsin reads GeoJSON, CSV and Excel. Save this map as GeoJSON, as QGIS can.")
    if not seen:
        raise Problem("It holds no places.")
    listed = ", ".join(f"“{each[:40]}”" for each in islice(dict.fromkeys(seen), 30))
    raise Problem(
        f"No column looks like the places' names. The columns are: {listed}. Call it “name” or "
        "ADM2_EN, or tag it #loc+name."
    )


def _delimited(source: Source, head: str) -> tables.Table:
    # The column with the names gives the separator away, whatever the decimal commas suggest.
    lines = (re.split(r"[,;\t|]", line) for line in head.splitlines()[:_ROWS_ABOVE])
    cells = [cell.strip(' "') for line in lines for cell in line]
    title = next((each for each in cells if columns.of([each], [each])), "name")
    return tables.delimited(source, {"text": title})


def _read_table(table: tables.Table, unit: str, found: Collector) -> list[str]:
    """Returns its columns, if none of them has names."""
    top = [[_text(cell) for cell in row] for row in islice(table.cells(), _ROWS_ABOVE)]
    if not top:
        return []
    at = next((index for index, row in enumerate(top) if columns.is_hxl(row)), None)
    if at is None:
        at = max(range(len(top)), key=lambda index: len(columns.of(top[index])))
        headers, roles = [top[at]], columns.of(top[at])
    else:
        headers = top[max(at - 1, 0) : at + 1]
        roles = columns.of(top[at - 1] if at else [], top[at])
    if not roles:
        return table.header
    width = max(map(len, headers))
    for number, row in enumerate(islice(table.cells(), at + 1, None), at + 2):
        cells = [_text(cell) for cell in row]
        if any(cells[width:]):
            raise Problem(
                f"In {unit} {number} there are {len(cells)} cells under {width} column names. Put "
                "a value that holds the separator in double quotes."
            )
        if any(cells) and cells not in headers:
            found.add(f"{unit} {number}", roles, cells)
    return []


def _read_features(source: Source, found: Collector) -> list[str]:
    """Returns the features' properties, if none of them has names."""
    named = False
    seen: dict[str, None] = {}
    roles: dict[tuple[str, ...], dict[int, columns.Column]] = {}
    for number, feature in enumerate(_features(source), 1):
        try:
            properties = {"id": feature.get("id")} | (feature.get("properties") or {})
            point, outline = shapes.read(feature.get("geometry"))
        except OverflowError:
            raise Problem(
                f"The coordinates of feature {number} are not longitude and latitude, in that "
                "order. Save the file in WGS 84 (EPSG:4326)."
            ) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise Problem(f"Feature {number} is not a GeoJSON feature with a geometry.") from None
        if (titles := tuple(properties)) not in roles:
            roles[titles] = columns.of(titles, titles)
            seen |= dict.fromkeys(titles[1:])
        if roles[titles]:
            cells = [_text(each) for each in properties.values()]
            found.add(f"feature {number}", roles[titles], cells, point, outline)
            named = True
    return [] if named else list(seen)


def _features(source: Source) -> Iterator[Any]:
    with source.text() as text:
        content = text.read(MOST_BYTES + 1)
    check_size(len(content))
    try:
        document = orjson.loads(content.removeprefix("\ufeff"))
    except orjson.JSONDecodeError as error:
        raise Problem(
            f"This is not valid JSON ({error}). If it was cut short, download it again."
        ) from error
    if isinstance(document, dict):
        document = [document] if document.get("type") == "Feature" else document.get("features")
    if not isinstance(document, list):
        raise Problem("This JSON is not a GeoJSON FeatureCollection.")
    yield from document


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ";".join(each for each in value if isinstance(each, str))
    if isinstance(value, float) and value.is_integer():  # a workbook's codes
        value = int(value)
    return "" if value is None else " ".join(str(value).replace("\0", "").split())
