"""What a reviewer and a manager look at: open cases, agreement, and each person's work."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from statistics import median

from django.db.models import Count, Max, Q, QuerySet

from annotation import agreement, settling, team
from annotation.models import Annotation, Flag, Label, Member, Post, Project, Wording

MOST_COMPARED = 5000  # the newest texts with several opinions
PACE_FROM = 200  # a person's latest annotations


@dataclass(frozen=True)
class Case:
    """All that has been said about one text."""

    post: Post
    label: Label | None
    annotations: list[Annotation]  # the whole history, the oldest first
    flags: list[Flag]

    @property
    def opinions(self) -> list[Annotation]:
        return [each for each in self.annotations if each.current and each.classes]


@dataclass(frozen=True)
class Work:
    member: Member
    skips: int
    accepted: int  # suggestions saved unchanged
    seconds: float | None  # the median on a post, of late
    last_at: datetime | None
    agreement: agreement.Figures | None


def open_cases(project: Project) -> QuerySet[Wording]:
    """Texts that someone flagged, or on which opinions differ and no reviewer has ruled."""
    flagged = project.flags.filter(resolved=False).values_list("post__wording", flat=True)
    disputed = project.labels.filter(disputed=True).values_list("pk", flat=True)
    return Wording.objects.filter(pk__in=flagged.union(disputed)).order_by("pk")


def case(post: Post) -> Case:
    history = Annotation.objects.filter(wording=post.wording_id).select_related("annotator", "post")
    flags = Flag.objects.filter(post__wording=post.wording_id, resolved=False)
    return Case(
        post,
        Label.objects.filter(pk=post.wording_id).first(),
        list(history.order_by("pk")),
        list(flags.select_related("raised_by")),
    )


def first_case(wording: Wording) -> Case:
    return case(wording.posts.order_by("pk")[0])


def measure_agreement(project: Project) -> agreement.Agreement:
    """Over named people's own opinions. A ruling is made in sight of the others, so it is not one.

    Nor is what was said in triage. An opinion that a person later replaced by their own ruling
    still counts.
    """
    said = (
        project.annotations.filter(ruling=False)
        .exclude(classes=())
        .exclude(annotator=None, credit="")
        .exclude(origin=Annotation.Origin.TRIAGE)
    )
    several = said.values("wording").annotate(n=Count("pk")).filter(n__gt=1).order_by("-wording")
    shared = list(several.values_list("wording", flat=True)[:MOST_COMPARED])
    rulings = project.annotations.filter(wording__in=shared, ruling=True, current=True)
    ruled = set(rulings.values_list("wording", "annotator"))
    units: defaultdict[int, dict[str, settling.Opinion]] = defaultdict(dict)
    columns = ["wording", "annotator", "annotator__username", "credit", "current", "classes"]
    rows = (
        said.filter(wording__in=shared).order_by("pk").values_list(*columns, "spans", "post__text")
    )
    for wording, user, username, credit, current, classes, spans, text in rows:
        if current or (wording, user) in ruled:
            opinion = settling.Opinion(classes, settling.token_indices(text, spans))
            units[wording][username or credit] = opinion
    return agreement.measure([unit for unit in units.values() if len(unit) > 1])


def work(project: Project, agreed: agreement.Agreement) -> list[Work]:
    current = project.annotations.filter(current=True, annotator__isnull=False)
    totals = current.values_list("annotator").annotate(
        skips=Count("pk", filter=Q(classes=())),
        accepted=Count("pk", filter=Q(origin=Annotation.Origin.ACCEPTED)),
        last_at=Max("created_at"),
    )
    by_user = {user: rest for user, *rest in totals}
    rows = []
    for member in team.members(project):
        skips, accepted, last_at = by_user.get(member.user_id, (0, 0, None))
        timed = current.filter(annotator=member.user, seconds__isnull=False).order_by("-pk")
        seconds = [each for each in timed.values_list("seconds", flat=True)[:PACE_FROM] if each]
        pace = median(seconds) if seconds else None
        rows.append(
            Work(member, skips, accepted, pace, last_at, agreed.people.get(member.user.username))
        )
    return rows
