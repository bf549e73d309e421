"""What a reader asks for: which posts, in what shape, and how many words."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from hashlib import blake2b
from typing import Any, NamedTuple

from annotation import classes, times
from annotation.models import PostClass, Project
from annotation.places import lookup
from jobs.problem import Problem
from summarization.summarizers import methods, worth

MOST_WORDS = 20_000
MOST_WEIGHT = 100
MOST_HOURS = 24 * 366
YEARS = range(1000, 9001)  # beyond them, moving a time to another zone can overflow


class View(NamedTuple):
    title: str
    words: int


VIEWS = {
    "classes": View("By class", 100),  # the limit is for each class
    "overall": View("Overall", 200),
    "timeline": View("Timeline", 600),
    "sub-events": View("Sub-events", 0),
}


@dataclass(frozen=True)
class Recipe:
    """Holds only what JSON can. Classes are ids, so that it outlasts their renaming."""

    view: str
    words: int
    method: str = methods.DEFAULT
    classes: list[int] = field(default_factory=list)  # none: those that are in briefings
    weights: dict[str, float] = field(default_factory=dict)
    minimum: int = 0
    since: str = ""
    until: str = ""
    hours: int | None = None  # in place of `since`
    only_new: bool = False
    question: str = ""  # the slug of a standing question, whose answers are briefed on
    place: str = ""  # with its code, and with its name for a gazetteer that lacks the code

    @property
    def key(self) -> str:
        return blake2b(repr(sorted(asdict(self).items())).encode(), digest_size=16).hexdigest()

    def bounds(self) -> tuple[datetime | None, datetime | None]:
        since, until = (
            datetime.fromisoformat(each) if each else None for each in (self.since, self.until)
        )
        return since, until

    def class_weights(self, project: Project) -> dict[PostClass, float]:
        """The classes to brief on, the weightiest first, as they are today."""
        every = list(project.classes.all())
        asked = {each.merged_into_id or each.pk for each in every if each.pk in self.classes}
        weights = {
            each: self.weights.get(str(each.pk), usual_weight(each, asked_for=bool(asked)))
            for each in every
            if not each.retired and (each.pk in asked or not self.classes)
        }
        ordered = sorted(weights.items(), key=lambda item: -item[1])
        return {each: weight for each, weight in ordered if weight > 0}


def usual_weight(post_class: PostClass, asked_for: bool = False) -> float:
    return worth.class_weight(post_class.name) if post_class.in_briefings or asked_for else 0


def make(
    project: Project,
    view: str = "overall",
    words: int | None = None,
    labels: Sequence[str] = (),
    weights: Mapping[str, float] | None = None,
    since: str = "",
    until: str = "",
    place: str = "",
    **rest: Any,
) -> Recipe:
    """From class names and typed times. A time with no offset is in the project's zone."""
    start, end = times.window(since, until, project.zone)
    if not all(each.year in YEARS for each in (start, end) if each):
        raise Problem(f"A window lies between the years {YEARS[0]} and {YEARS[-1]}.")
    if start and rest.get("hours"):
        raise Problem("Give the window a start or a number of hours, not both.")
    weights = weights or {}
    if not all(0 <= weight <= MOST_WEIGHT for weight in weights.values()):
        raise Problem(f"A class’s weight is a number from 0 to {MOST_WEIGHT}.")
    weighed = dict(zip(classes.named(project, weights), weights.values(), strict=True))
    recipe = Recipe(
        view=view,
        words=words or VIEWS[view].words,
        classes=sorted({each.pk for each in classes.named(project, labels)}),
        weights={
            str(each.pk): float(weight)
            for each, weight in sorted(weighed.items(), key=lambda item: item[0].pk)
            if weight != usual_weight(each)
        },
        since=start.isoformat() if start else "",
        until=end.isoformat() if end else "",
        place=lookup.in_full(lookup.named(project, place)) if place else "",
        **rest,
    )
    if (recipe.classes or recipe.weights) and not recipe.class_weights(project):
        raise Problem("Every class asked for is retired or weighs 0. Give one a weight.")
    return recipe


def default(project: Project) -> Recipe:
    """What the page opens with. Before there are labels or a model, only a timeline can be had."""
    classed = project.tally.labels or project.versions.filter(live=True).exists()
    return make(project, "classes" if classed else "timeline")
