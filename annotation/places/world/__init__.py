"""The world's countries, areas and towns. The README beside this file says where they are from."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import pycountry

_EXTRACT = Path(__file__).with_name("geonames.zip")
_REMARK = re.compile(r" [\[(].*")  # as in "Bicol (Region V)"


class Country(NamedTuple):
    code: str
    name: str
    spellings: Sequence[str]
    languages: Sequence[str]  # the most spoken first
    size: int  # km²


class Area(NamedTuple):
    code: str  # ISO's, as in US-TX, or else GeoNames', as in US.TX.201
    name: str
    level: int = 0
    parent: str = ""  # a code
    spellings: Sequence[str] = ()

    @property
    def country(self) -> str:
        return self.code[:2]


class Town(NamedTuple):
    id: int
    name: str
    codes: Sequence[str]  # from its country down to its district, as far as they are known
    latitude: float
    longitude: float
    population: int
    spellings: Sequence[str] = ()  # of a large town only


def countries() -> dict[str, Country]:
    """By ISO code."""
    found = {}
    for listed in map(Country._make, _rows("countries.json")):
        names = [listed.name, *listed.spellings]
        if iso := pycountry.countries.get(alpha_2=listed.code):
            fields = ("common_name", "name", "official_name", "alpha_3")
            names = [*(getattr(iso, field, iso.name) for field in fields), *names]
        # People put commas between areas, so "Palestine, State of" can't be typed.
        name = next(each for each in names if "," not in each)
        found[listed.code] = listed._replace(name=name, spellings=names)
    return found


def areas() -> list[Area]:
    """Every country's provinces and districts."""
    return [Area(code, name or _iso_name(code), *rest) for code, name, *rest in _rows("areas.json")]


def towns(country: str) -> list[Town]:
    return [Town(*row) for size in ("large", "small") for row in _rows(f"{country}/{size}.json")]


def large_towns() -> list[Town]:
    """Those of 15,000 people or more, worldwide."""
    return [Town(*row) for row in _rows("/large.json")]


def _iso_name(code: str) -> str:
    subdivision: Any = pycountry.subdivisions.get(code=code)
    return _REMARK.sub("", subdivision.name)


def _rows(ending: str) -> list[Any]:
    with zipfile.ZipFile(_EXTRACT) as archive:
        names = [name for name in archive.namelist() if name.endswith(ending)]
        return [row for name in names for row in orjson.loads(archive.read(name))]
