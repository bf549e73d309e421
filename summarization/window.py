"""Gathers what one edition is written from, and says what had to be left out."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Max, Min, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.models import Post, PostClass, Project
from annotation.places import mentions
from annotation.search import PostFilter
from jobs import service as jobs
from jobs.runner import Report
from learning import predictions, serving
from summarization import pool
from summarization.models import Edition, Line, Mark
from summarization.pool import Stored
from summarization.recipes import Recipe

# A job leaves more than this to the scoring job, and does not keep the reader waiting.
MOST_READ_IN_A_JOB = 1000
EDITIONS_REMEMBERED = 5


@dataclass
class Window:
    since: datetime | None
    until: datetime | None
    classes: dict[PostClass, float]
    last_wording: int
    model: str = ""
    complete: bool = True  # the live model has read all of its posts
    candidates: list[Stored] = field(default_factory=list)
    beyond: list[Stored] = field(default_factory=list)  # barred or shown, from any time or class
    new: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


class Answers(NamedTuple):
    """The texts that answer a standing question, as `settings.BRIEFING_QUESTIONS` gives them."""

    weights: dict[int, float]  # by wording id, up to 1
    notes: list[str]
    complete: bool


def gather(
    project: Project, recipe: Recipe, previous: Edition | None, patient: bool, report: Report
) -> Window:
    """A `patient` caller waits for every missing prediction."""
    since, until = recipe.bounds()
    if recipe.hours:
        until_or_now = project.posts.filter(created_at__lt=until or timezone.now())
        newest = until or until_or_now.aggregate(at=Max("created_at"))["at"] or timezone.now()
        since = newest - timedelta(hours=recipe.hours)
    last_wording = project.wordings.aggregate(pk=Max("pk"))["pk"] or 0
    window = Window(since, until, recipe.class_weights(project), last_wording)

    if recipe.place:
        mentions.catch_up(project, report)
    posts = PostFilter(since=since, until=until, place=recipe.place).posts(project)
    if since or until or recipe.view == "timeline":
        posts = posts.exclude(created_at=None)
        if undated := project.posts.filter(created_at=None).count():
            window.notes.append(
                f"Posts with no time ({undated:,}) are left out. They are in a briefing that has "
                "no window and is not a timeline."
            )
    if not posts.exists():
        window.notes.insert(0, _why_empty(project, recipe))
        return window
    _read(project, posts, window, patient, report)

    report("Gathering the posts", 0)
    if recipe.question:
        _answer(project, recipe, posts, window, patient, report)
        _set_against(project, recipe, previous, window)
        return window
    weights = {each.pk: weight for each, weight in window.classes.items()}
    window.candidates = pool.load(project, _wanted(project, recipe, posts, window), weights)
    if sum(each.copies for each in window.candidates) == pool.MOST_POSTS:
        window.notes.append(f"Only the newest {pool.MOST_POSTS:,} posts were considered.")
    if not window.candidates and window.complete:
        window.notes.append("No post in this window is in the classes asked for.")
    _set_against(project, recipe, previous, window)
    return window


def _why_empty(project: Project, recipe: Recipe) -> str:
    if not project.tally.posts:
        return "There are no posts yet. Import some."
    if recipe.place:
        return f"No post in this window names {recipe.place}."
    dated = project.posts.exclude(created_at=None).order_by("created_at")
    moments = dated.values_list("created_at", flat=True)
    ends = [end.astimezone(project.zone) for end in (moments.first(), moments.last()) if end]
    if not ends:
        return "No post has a time."
    first, last = (f"{end:%Y-%m-%d %H:%M}" for end in ends)
    return f"No post is in this window. Posts run from {first} to {last} ({project.time_zone})."


def _read(
    project: Project, posts: QuerySet[Post], window: Window, patient: bool, report: Report
) -> None:
    if not (served := serving.answering(project)):
        return
    window.model = str(served.version)
    wordings = project.wordings.filter(pk__in=posts.values("wording"))
    wordings = wordings.filter(label__rationale__isnull=True)
    if patient or (count := predictions.stale(served, wordings).count()) <= MOST_READ_IN_A_JOB:
        predictions.ensure(served, wordings, report)
        return
    jobs.request("score", project.pk)
    window.complete = False
    window.notes.append(
        f"{served.version} has yet to read {count:,} of these posts. Refresh it later."
    )
    unread = wordings.filter(label__isnull=True, prediction__isnull=True)
    if first_unread := unread.aggregate(pk=Min("pk"))["pk"]:
        window.last_wording = first_unread - 1


def _answer(
    project: Project,
    recipe: Recipe,
    posts: QuerySet[Post],
    window: Window,
    patient: bool,
    report: Report,
) -> None:
    """A question finds its posts with no labels and no model, unless classes are asked for too."""
    if recipe.classes or recipe.weights:
        posts = _wanted(project, recipe, posts, window)
    find = import_string(settings.BRIEFING_QUESTIONS)
    answers: Answers = find(project, recipe.question, posts, patient, report)
    window.notes += answers.notes
    window.complete &= answers.complete
    window.candidates = pool.load(project, posts.filter(wording__in=answers.weights), {})
    for each in window.candidates:
        each.weight *= answers.weights[each.id]


def _wanted(
    project: Project, recipe: Recipe, posts: QuerySet[Post], window: Window
) -> QuerySet[Post]:
    asked = {each.pk for each in window.classes}
    merged = project.classes.filter(merged_into__in=asked).values_list("pk", flat=True)
    classed, unclassed = pool.in_classes(posts, asked.union(merged)), pool.without_class(posts)
    if window.model:
        return classed
    if not recipe.classes and (recipe.view == "timeline" or not classed.exists()):
        if unclassed.exists():
            window.notes.append("No model has been trained yet, so chatter is not filtered out.")
        return posts.filter(Q(pk__in=classed.values("pk")) | Q(pk__in=unclassed.values("pk")))
    if left_out := unclassed.count():
        window.notes.append(
            f"No model has been trained yet, so unlabelled posts ({left_out:,}) are left out."
        )
    return classed


def _set_against(
    project: Project, recipe: Recipe, previous: Edition | None, window: Window
) -> None:
    """Tell what is new since the previous edition, and add what must not be said (again)."""
    shown: set[int] = set()
    if previous:
        window.new = {each.id for each in window.candidates if _is_new(each, previous)}
    if previous and recipe.only_new:
        editions = previous.briefing.editions.filter(pk__lte=previous.pk)[:EDITIONS_REMEMBERED]
        lines = Line.objects.filter(section__edition__in=list(editions))
        shown = set(lines.values_list("post__wording", flat=True))
        for each in window.candidates:
            each.shown = each.id in shown
            each.old = each.shown or each.id not in window.new
        if window.candidates and not window.new:
            window.notes.append("Nothing new has come in since the last briefing.")
    elif recipe.only_new:
        window.notes.append("No briefing has been saved before, so everything counts as new.")

    barred = set(project.marks.filter(Mark.BARRING).values_list("pk", flat=True))
    window.beyond = pool.load(project, project.posts.filter(wording__in=barred | shown), {})
    for each in window.beyond:
        each.old, each.shown, each.pinned = True, not each.barred, False


def _is_new(post: Stored, previous: Edition) -> bool:
    later = bool(post.time and previous.until and post.time >= previous.until)
    other_class = bool(post.classes) and set(post.classes).isdisjoint(previous.classes)
    return post.id > previous.last_wording or later or other_class
