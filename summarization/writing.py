"""Writes an edition: runs a summarizer over a window, in the shape that its recipe asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from hashlib import blake2b
from typing import Any, cast

import numpy as np
from django.db import transaction
from django.db.models import Max

from annotation.models import PostClass, Project, Tally
from annotation.places import corrections, lookup
from annotation.words import Tokens
from jobs.english import counted
from jobs.problem import Problem
from jobs.runner import Report
from learning import serving, vectors
from learning.interface import Embed, Floats
from summarization import pool
from summarization.models import Briefing, Edition, Line, Section, SubEvent
from summarization.pool import Stored
from summarization.recipes import Recipe
from summarization.summarizers import choosing, names, parser, subevents, timeline
from summarization.summarizers.candidates import Candidate
from summarization.summarizers.methods import METHODS
from summarization.window import Window, gather

SUB_EVENTS_PER_CLASS = 10
POSTS_PER_SUB_EVENT = 20
TREND_STEPS = 24
HISTORY = 6


@dataclass
class Part:
    """A section with its rows, before any of them is stored."""

    section: Section
    lines: Sequence[choosing.Chosen] = ()
    sub_events: list[SubEvent] = field(default_factory=list)


def basis(project: Project) -> str:
    """Equal for as long as a recipe would choose from the same posts, labels and marks."""
    state = (
        Tally.objects.filter(project=project).values_list("posts", "revision").get(),
        str(serving.live_version(project)),
        project.marks.aggregate(Max("updated_at")),
        list(project.classes.values_list("pk", "name", "in_briefings", "retired")),
        project.time_zone,
        corrections.state(project),
        parser.available(),
    )
    return blake2b(repr(state).encode(), digest_size=16).hexdigest()


def previous_edition(project: Project, briefing: Briefing | None = None) -> Edition | None:
    """What "new" is measured from: a saved briefing's last edition, or else the last one saved."""
    saved = Edition.objects.filter(briefing__project=project).exclude(briefing__name="")
    return saved.filter(briefing=briefing).first() or saved.first()


def write(briefing: Briefing, report: Report, patient: bool = False) -> Edition:
    project, recipe = briefing.project, briefing.recipe
    rests_on, previous = basis(project), previous_edition(project, briefing)
    window = gather(project, recipe, previous, patient, report)
    parts = list(_parts(project, recipe, window, report)) if window.candidates else []
    with transaction.atomic():
        edition = briefing.editions.create(
            recipe_fields=briefing.recipe_fields,
            since=window.since,
            until=window.until,
            classes=[each.pk for each in window.classes],
            posts=_posts(window.candidates),
            model=window.model,
            notes=list(dict.fromkeys(window.notes)),
            basis=rests_on if window.complete else "",
            last_wording=window.last_wording,
            previous_at=previous.written_at if previous else None,
        )
        for part in parts:
            part.section.edition = edition
            part.section.save()
            Line.objects.bulk_create(_line(part.section, each, window) for each in part.lines)
            for each in part.sub_events:
                each.section = part.section
            SubEvent.objects.bulk_create(part.sub_events)
    return edition


def _parts(project: Project, recipe: Recipe, window: Window, report: Report) -> Iterator[Part]:
    posts, method = window.candidates, METHODS[recipe.method]
    if recipe.view == "sub-events" or (method.parses and recipe.view != "timeline"):
        _parse(window, report)
    if recipe.view == "sub-events":
        if parser.available():
            yield from (_sub_events(each, own, window) for each, own in _by_class(window))
        return

    report("Choosing the posts", 0)
    known = names.learn(posts, lookup.written_in([each.id for each in posts]))
    embed = _embedder(project, window)
    if recipe.view == "timeline":
        offered = _with(posts, window.beyond)
        for step in timeline.write(offered, recipe.words, project.zone, known, embed):
            yield _part(step.choice, posts=step.posts, start=step.start, end=step.end)
        return

    choose = partial(choosing.choose, limit=recipe.words, method=method, names=known, embed=embed)
    if recipe.view == "overall":
        class_ids = [each.pk for each in window.classes]
        choice = choose(_with(posts, window.beyond), classes=class_ids, minimum=recipe.minimum)
        choice.notes += _shortfalls(choice, window, recipe.minimum)
        yield _part(choice, posts=_posts(posts))
        return

    told: list[Candidate] = []  # what one class's section has said, the next does not say again
    for done, (post_class, own) in enumerate(sections := list(_by_class(window))):
        report("Choosing the posts", done / len(sections))
        choice = choose(_with(_with(told, own), window.beyond))
        told += [line.post.as_shown() for line in choice.lines]
        yield _part(choice, posts=_posts(own), post_class=post_class)


def _with(posts: Sequence[Candidate], others: Sequence[Candidate]) -> list[Candidate]:
    """Both, and of a text that is in both, the first one's."""
    present = {each.id for each in posts}
    return [*posts, *(each for each in others if each.id not in present)]


def _by_class(window: Window) -> Iterator[tuple[PostClass | None, list[Stored]]]:
    for post_class in window.classes:
        if own := [each for each in window.candidates if post_class.pk in each.classes]:
            yield post_class, own
    if unclassed := [each for each in window.candidates if not each.classes]:
        yield None, unclassed


def _posts(candidates: Sequence[Candidate]) -> int:
    return sum(each.copies for each in candidates)


def _parse(window: Window, report: Report) -> None:
    if not parser.available():
        window.notes.append(parser.HOW_TO_GET)
    elif unread := pool.add_pairs(window.candidates, report):
        window.complete = False
        window.notes.append(
            f"The parser has yet to read {counted(unread, 'post')}. The next edition goes on."
        )


def _embedder(project: Project, window: Window) -> Embed | None:
    """A project with no model may have no encoder either, and a briefing should not fetch one."""
    embed, failed = vectors.embedder(project), False

    def or_nothing(texts: Sequence[Tokens]) -> Floats:
        nonlocal failed
        try:
            if not failed:
                return embed(texts)
        except Problem as problem:
            failed = True
            window.notes.append(f"Rewordings were found by their words alone. {problem}")
        return np.zeros((len(texts), 1), np.float32)

    return or_nothing if window.model else None


def _shortfalls(choice: choosing.Choice, window: Window, minimum: int) -> Iterator[str]:
    for post_class in window.classes:
        count = sum(post_class.pk in line.post.classes for line in choice.lines)
        if count < minimum:
            yield f"{post_class.title} has {count} to give, short of the minimum of {minimum}."


def _part(choice: choosing.Choice, **fields: Any) -> Part:
    return Part(Section(gap=choice.gap, notes=choice.notes, **fields), choice.lines)


def _line(section: Section, chosen: choosing.Chosen, window: Window) -> Line:
    post = cast(Stored, chosen.post)
    return Line(
        section=section,
        post_id=post.post_id,
        classes=post.classes,
        rationale=post.rationale,
        rationale_by_model=post.rationale_by_model,
        sub_event_tokens=sorted({at for pair in post.pairs for at in (pair.noun_at, pair.verb_at)}),
        reposts=post.copies - 1,
        new=post.id in window.new,
        history=[
            {"measure": series.measure, "value": value, "post": cast(Stored, first).post_id}
            for series in chosen.series
            for value, (first, *_) in list(series.reports.items())[-HISTORY - 1 : -1]
        ],
    )


def _sub_events(post_class: PostClass | None, posts: Sequence[Stored], window: Window) -> Part:
    posts = [each for each in posts if not each.barred and not each.old]
    moments = [each.time for each in window.candidates if each.time]
    start, end = min(moments, default=None), max(moments, default=None)
    part = Part(Section(post_class=post_class, posts=_posts(posts), start=start, end=end))
    for name, weight, own, _ in subevents.leading(posts, SUB_EVENTS_PER_CLASS):
        trend: list[int] = []
        if start and end:
            seconds = [each.time.timestamp() for each in own if each.time]
            edges = start.timestamp(), end.timestamp()
            trend = np.histogram(seconds, TREND_STEPS, edges)[0].tolist()
        most_shared = sorted(own, key=lambda each: -each.copies)[:POSTS_PER_SUB_EVENT]
        post_ids = [cast(Stored, each).post_id for each in most_shared]
        row = SubEvent(name=name, weight=weight, posts=len(own), trend=trend, post_ids=post_ids)
        part.sub_events.append(row)
    return part
