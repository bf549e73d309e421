"""A gazetteer from GeoNames: the areas that a person names, and the places in them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from annotation.places import naming, spelling, world
from annotation.places.entries import MOST_PLACES, POINT, Entry, lineage, near
from annotation.places.world import Area
from jobs.problem import Problem

MOST_AREAS = 20


def abroad(areas: Sequence[Area]) -> set[str]:
    """The keys of names that are best known as a country, or as a state beside these areas."""
    nations = {each.country for each in areas if each.code != each.country}
    names = [each.name for each in world.countries().values()]
    names += [each.name for each in world.areas() if each.level == 1 and each.country in nations]
    return set(map(spelling.key, names))


def languages(areas: Sequence[Area]) -> set[str]:
    countries = world.countries()
    return {code for each in areas for code in countries[each.country].languages[:3]}


def area(typed: str) -> Area:
    """A country, or a state or province, by its name or its ISO code."""
    typed, countries = typed.strip(), world.countries()
    wanted = spelling.key(typed)
    nations = [Area(e.code, e.name, spellings=e.spellings) for e in countries.values()]
    every = [*nations, *world.areas()]
    found = (
        [each for each in every if each.code == typed.upper()]
        or [each for each in nations if spelling.key(each.name) == wanted]
        or [each for each in every if wanted in map(spelling.key, (each.name, *each.spellings))]
    )
    widest = min((each.level for each in found), default=0)
    found = [each for each in found if each.level == widest]
    if len(found) == 1:
        return found[0]._replace(spellings=())
    if found:
        listed = "; ".join(f"{each.code} in {countries[each.country].name}" for each in found[:8])
        raise Problem(f"Several areas are called “{typed}”. Give the code of yours: {listed}.")
    raise Problem(
        f"GeoNames has no country, state or province called “{typed}”. Use its English name, or "
        "an ISO code such as PH or US-TX."
    )


def entries(areas: Sequence[Area]) -> list[Entry]:
    nations = sorted({each.country for each in areas})
    countries, every = world.countries(), world.areas()
    by_code: dict[str, Entry] = {}
    for nation in nations:
        by_code[nation] = Entry(nation, countries[nation].name, 0, population=0)
        own = (each for each in every if each.country == nation)
        by_code |= {each.code: each for each in _of_country(own, world.towns(nation))}
    if len(nations) == 1:  # then every post is about it
        del by_code[nations[0]]
    wanted = {each.code for each in areas}
    whole = {each.code for each in areas if each.code == each.country}
    lines = [lineage(each, by_code) for each in by_code.values()]
    lines = [line for line in lines if line[0].parent in whole or wanted & {e.code for e in line}]
    if len(lines) > MOST_PLACES:
        raise Problem(f"A gazetteer may have {MOST_PLACES:,} places. Choose a smaller area.")
    _sum_up(lines)
    return list({each.code: each for line in lines for each in line}.values())


def _of_country(areas: Iterable[Area], towns: Iterable[world.Town]) -> Iterator[Entry]:
    districts: dict[tuple[str, str], str] = {}  # codes, by province and name
    for each in areas:
        spellings = [alias for alias in each.spellings if not alias.isupper()]
        if each.parent != each.country:
            districts |= {(each.parent, key): each.code for key in naming.keys(each.name)}
        yield Entry(each.code, each.name, each.level, each.parent, spellings, population=0)
    namesakes: dict[str, list[Entry]] = defaultdict(list)
    for town in sorted(towns, key=lambda each: (-each.population, each.id)):
        # In many countries GeoNames gives a town only its province, and not its own district.
        parent = districts.get((town.codes[-1], spelling.key(town.name)), town.codes[-1])
        # Those in one case are airport codes and machine transliterations.
        spellings = [name for name in town.spellings if not (name.islower() or name.isupper())]
        measures = (town.latitude, town.longitude, town.population)
        entry = Entry(str(town.id), town.name, POINT, parent, spellings, *measures)
        larger = namesakes[spelling.key(town.name).removesuffix(" city")]
        if not any(_repeats(entry, other) for other in larger):
            larger.append(entry)
            yield entry


def _repeats(town: Entry, larger: Entry) -> bool:
    """GeoNames has some towns twice, which would make their names ambiguous."""
    if not town.population:
        return town.parent == larger.parent and (larger.population or 0) >= naming.USUAL
    return town.population >= naming.USUAL and near(town, larger)


def _sum_up(lines: Sequence[Sequence[Entry]]) -> None:
    """An area has its towns' people, and lies at its namesake, or else at the most central."""
    towns: dict[str, list[Entry]] = defaultdict(list)
    for *areas, last in lines:
        for each in areas if last.level == POINT else ():
            towns[each.code].append(last)
    for each in (line[-1] for line in lines if line[-1].code in towns):
        own, keys = towns[each.code], naming.keys(each.name)
        each.population = sum(town.population or 0 for town in own)
        north = fmean(town.latitude or 0 for town in own)
        east = fmean(town.longitude or 0 for town in own)
        _, _, each.latitude, each.longitude = min(
            (
                not ((town.population or 0) >= naming.USUAL and keys & naming.keys(town.name)),
                ((town.latitude or 0) - north) ** 2 + ((town.longitude or 0) - east) ** 2,
                town.latitude,
                town.longitude,
            )
            for town in own
        )
