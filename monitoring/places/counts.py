"""How many posts name each place, by class. A post also counts once for each area around it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from django.db.models import OuterRef, TextField
from django.db.models.functions import Coalesce

from annotation import bulk, classes, search
from annotation.fields import IntegersField
from annotation.models import Gazetteer, Label, Mention, Place, PostClass, Project
from annotation.places import lookup
from jobs.batches import in_batches
from learning.models import Prediction

MOST_POSTS = 50_000  # that a page or a read of the API counts; an export counts them all
BATCH = 50_000


@dataclass(frozen=True)
class Filter:
    place: str = ""
    label: str = ""  # a class that people gave, or else that the model gives
    level: int | None = None  # in place of the places as named, the areas of this level
    since: datetime | None = None
    until: datetime | None = None


@dataclass
class Row:
    place: Place
    posts: int = 0
    texts: int = 0
    named: int = 0  # the posts that name the place itself
    classes: Counter[PostClass | None] = field(default_factory=Counter)  # None: not yet classed


class Unsettled(NamedTuple):
    key: str
    written: str
    posts: int


@dataclass
class Counts:
    gazetteer: Gazetteer
    wanted: Filter
    within: Place | None
    every: dict[str, Row]  # by code, with the areas that no post names itself
    ambiguous: list[Unsettled]
    considered: int
    placed: int
    complete: bool  # False if only the newest `considered` posts were counted
    since: datetime | None

    @property
    def rows(self) -> list[Row]:
        """The most posts first."""
        level = self.wanted.level
        rows = (
            r for r in self.every.values() if (r.named if level is None else r.place.level == level)
        )
        return sorted(rows, key=lambda row: (-row.posts, row.place.level, row.place.name))


def of(
    project: Project, wanted: Filter, most: int | None = MOST_POSTS, hidden: Collection[int] = ()
) -> Counts:
    """The `hidden` wordings count as having no class."""
    gazetteer = lookup.required(project)
    within = lookup.named(project, wanted.place) if wanted.place else None
    asked = classes.named(project, [wanted.label])[0] if wanted.label else None
    posts = search.PostFilter(since=wanted.since, until=wanted.until).posts(project)
    newest = posts.order_by("-created_at", "-wording")
    copies = Counter(newest.values_list("wording", flat=True)[:most].iterator(BATCH))
    since, complete = wanted.since, True
    if (
        most
        and (edge := list(newest.values_list("created_at", flat=True)[most - 1 : most + 1]))[1:]
    ):
        since, complete = edge[0] or since, False

    class_of = _Classes(project)
    named: dict[tuple[int, str | None], list[int]] = defaultdict(list)
    ambiguous, written = Counter[str](), {}
    for wording, place_id, key, typed, given in _mentions(list(copies)):
        given = None if wording in hidden else given
        if asked and asked not in class_of[given]:
            continue
        if place_id:
            named[wording, given].append(place_id)
        else:
            ambiguous[key] += copies[wording]
            written[key] = typed
    # Most texts name the same few places, so each combination is added up once.
    totals: dict[tuple[frozenset[int], str | None], list[int]] = defaultdict(list)
    for (wording, given), ids in named.items():
        totals[frozenset(ids), given].append(copies[wording])

    by_id, rows = _rows(project, set(chain.from_iterable(named.values())), within)
    placed = 0
    for (combination, given), sizes in totals.items():
        own, count = [by_id[pk] for pk in combination if pk in by_id], sum(sizes)
        placed += count if own else 0
        for place in own:
            rows[place.code].named += count
        for code in {code for place in own for code in place.codes if code in rows}:
            row = rows[code]
            row.posts, row.texts = row.posts + count, row.texts + len(sizes)
            for each in class_of[given]:
                row.classes[each] += count
    unsettled = [Unsettled(key, written[key], count) for key, count in ambiguous.most_common()]
    return Counts(
        gazetteer, wanted, within, rows, unsettled, copies.total(), placed, complete, since
    )


class _Classes(dict[str | None, list[PostClass | None]]):
    """Today's classes for a stored list of ids, which is decoded once."""

    def __init__(self, project: Project) -> None:
        self.today = classes.successors(project)

    def __missing__(self, stored: str | None) -> list[PostClass | None]:
        ids = IntegersField().to_python(stored) or ()
        self[stored] = [*dict.fromkeys(self.today[pk] for pk in ids)] or [None]
        return self[stored]


def _mentions(wording_ids: list[int]) -> Iterator[tuple[int, int | None, str, str, str | None]]:
    # Looked up for each mention. Given joins, PostgreSQL would read every prediction.
    own = (each.objects.filter(pk=OuterRef("wording")) for each in (Label, Prediction))
    given = Coalesce(*(each.values("classes") for each in own), output_field=TextField())
    for batch in in_batches(sorted(wording_ids), BATCH):
        found = Mention.objects.filter(wording__in=bulk.among(batch))
        yield from found.values_list("wording", "place", "key", "written", given)


def _rows(
    project: Project, ids: set[int], within: Place | None
) -> tuple[dict[int, Place], dict[str, Row]]:
    """The named places by id, and an empty row for each and for the areas around them."""
    places = Place.objects.defer("outline").filter(pk__in=bulk.among(ids))
    by_id = {each.pk: each for each in places if not within or within.code in each.codes}
    start = len(within.codes) - 1 if within else 0
    codes = {code for each in by_id.values() for code in each.codes[start:]}
    around = lookup.places(project).filter(code__in=bulk.among(codes))
    return by_id, {each.code: Row(each) for each in around}
