"""The triage feed: what needs action now, the most pressing first."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation import classes, search
from annotation.models import Member, Post, Project
from annotation.places import lookup
from monitoring.models.triage import Handling
from monitoring.triage import candidates, items, reranking, urgency
from monitoring.triage.candidates import Candidate
from monitoring.triage.items import Item

PAGE = 30
STATES = ["open", *Handling.State.values]
# The urgency from which a score is nearest to each priority.
LEAST = {"low": 0.125, "medium": 0.375, "high": 0.625}


@dataclass(frozen=True)
class Filter:
    state: str = "open"
    least: str = "medium"  # a key of LEAST, or "alert". Only open items are held to it.
    label: str = ""  # a class that people gave, or else that the model gives
    text: str = ""
    author: str = ""
    place: str = ""
    since: datetime | None = None
    until: datetime | None = None
    mine: bool = False  # only what this person took or closed

    def posts(self, project: Project) -> QuerySet[Post] | None:
        """None if any post will do."""
        wanted = search.PostFilter(
            self.text, author=self.author, place=self.place, since=self.since, until=self.until
        )
        return None if wanted == search.PostFilter() else wanted.posts(project)

    def wordings(self, project: Project) -> QuerySet | None:
        """The ids of the texts that match, if a place is all that is asked of the posts."""
        alone = not (self.text or self.author or self.since or self.until)
        return lookup.wordings(project, self.place) if self.place and alone else None


@dataclass(frozen=True)
class Page:
    items: list[Item]
    has_more: bool
    now: datetime  # by the event's clock


@dataclass(frozen=True)
class Alerts:
    count: int
    or_more: bool  # the feed looks no further


def open_alerts(project: Project) -> Alerts:
    """The alerts that nobody has taken or closed."""
    scale = items.scale_of(project)
    found = candidates.weighed(scale, candidates.gather(project, scale, None, None))
    count = sum(each.urgency >= project.alert_level for each in found)
    return Alerts(min(count, candidates.POOL), count >= candidates.POOL)


def page(member: Member, wanted: Filter, number: int = 1) -> Page:
    project = member.project
    scale, now = items.scale_of(project), clock(project, wanted.until)
    class_id = classes.named(project, [wanted.label])[0].pk if wanted.label else None
    hidden = set(search.awaited_from(member))
    # To find a post under a class would be to learn the answer that is kept from this person.
    withheld = hidden if class_id else set()
    start, end = (number - 1) * PAGE, number * PAGE
    if wanted.state == "open":
        least = min(LEAST.get(wanted.least, 1), project.alert_level)
        gathered = candidates.gather(
            project, scale, wanted.posts(project), class_id, wanted.wordings(project)
        )
        found = [
            each
            for each in candidates.weighed(scale, gathered - withheld)
            if each.urgency >= least and (class_id is None or class_id in each.classes)
        ]
        in_order = ranked(reranking.reordered(project, scale, found), now)
        ids = [each.wording_id for each in in_order[start : end + 1]]
    else:
        handled = _handled(member, wanted, class_id).exclude(pk__in=withheld)
        ids = list(handled.values_list("pk", flat=True)[start : end + 1])
    return Page(items.of(project, scale, ids[:PAGE], hidden), len(ids) > PAGE, now)


def one(member: Member, post: Post) -> Item:
    project, hidden = member.project, search.awaited_from(member).filter(wording=post.wording_id)
    return items.of(project, items.scale_of(project), [post.wording_id], set(hidden))[0]


def ranked(found: Sequence[Candidate], now: datetime) -> list[Candidate]:
    """The most pressing first. A post with no time counts as half faded."""

    def worth(each: Candidate) -> tuple[float, int]:
        hours: float = urgency.HALF_LIFE
        if each.posted_at:
            hours = max((now - each.posted_at).total_seconds() / 3600, 0)
        return urgency.worth(each.urgency, hours), each.wording_id

    return sorted(found, key=worth, reverse=True)


def clock(project: Project, until: datetime | None = None) -> datetime:
    """The event's present: the time of its newest post, which in a replay is not today's."""
    now = timezone.now()
    past = project.posts.filter(created_at__lte=min(until or now, now)).order_by("-created_at")
    return past.values_list("created_at", flat=True).first() or now


def _handled(member: Member, wanted: Filter, class_id: int | None) -> QuerySet[Handling]:
    found = member.project.handlings.filter(state=wanted.state).order_by("-at")
    if wanted.mine:
        found = found.filter(by=member.user)
    if (posts := wanted.posts(member.project)) is not None:
        found = found.filter(candidates.among(posts))
    if class_id:
        predicted = Q(wording__label=None, wording__prediction__classes__has=class_id)
        found = found.filter(Q(wording__label__classes__has=class_id) | predicted)
    return found
