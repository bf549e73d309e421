"""The table of posts: each with what people and the model say of it, as far as one may see."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from annotation import bulk, classes, search
from annotation.models import Label, Member, Post, PostClass, Project
from annotation.words import Span
from learning import predictions
from learning.models import Prediction

PAGE = 50
MOST_COUNTED = 10_000


@dataclass(frozen=True)
class Filter(search.PostFilter):
    predicted: str = ""  # a class name
    classed: str = ""  # a class that people gave, or else the model
    min_confidence: float | None = None
    max_confidence: float | None = None

    def posts(self, project: Project) -> QuerySet[Post]:
        posts = super().posts(project)
        if self.classed:
            [wanted] = classes.named(project, [self.classed])
            labelled = project.labels.values("pk")
            by_model = bulk.one_of("wording", _of_class(project, wanted)) & ~Q(wording__in=labelled)
            posts = posts.filter(Q(wording__in=labelled.filter(classes__has=wanted.pk)) | by_model)
        if self.predicted or self.min_confidence or self.max_confidence is not None:
            read = project.predictions.all()
            if self.predicted:
                read = _of_class(project, *classes.named(project, [self.predicted]))
            within = (self.min_confidence or 0, _or_one(self.max_confidence))
            posts = posts.filter(bulk.one_of("wording", read.filter(confidence__range=within)))
        return posts

    @property
    def by_prediction(self) -> bool:
        by_class = self.predicted or self.classed
        return bool(by_class or self.min_confidence or self.max_confidence is not None)


@dataclass(frozen=True)
class Row:
    post: Post
    label: Label | None
    prediction: Prediction | None
    hidden: bool  # this person's own opinion may still be wanted, so they see no other

    @property
    def spans(self) -> list[Span] | None:
        return self.label.spans_in(self.post.text) if self.label else None


@dataclass(frozen=True)
class Page:
    rows: Sequence[Row]
    count: int  # at most MOST_COUNTED, if there is a filter
    has_more: bool


def visible(member: Member, wanted: Filter) -> QuerySet[Post]:
    """The posts that match, but for those whose matching would give an answer away."""
    posts = wanted.posts(member.project)
    if wanted.reveals_answers or wanted.by_prediction:
        return posts.exclude(wording__in=search.awaited_from(member))
    return posts


def page(member: Member, wanted: Filter, number: int = 1) -> Page:
    """The newest posts first."""
    project = member.project
    posts = visible(member, wanted)
    # In the order of an index, and ids alone, so that the table itself is read for one page only.
    ids = posts.order_by("-created_at", "-wording", "-pk").values_list("pk", flat=True)
    start = (number - 1) * PAGE
    found = list(ids[: max(start + PAGE + 1, 0 if wanted == Filter() else MOST_COUNTED)])
    shown = Post.objects.select_related("wording").in_bulk(found[start : start + PAGE])
    return Page(
        rows(member, [shown[pk] for pk in found[start : start + PAGE]]),
        count=project.tally.posts if wanted == Filter() else min(len(found), MOST_COUNTED),
        has_more=len(found) > start + PAGE,
    )


def rows(member: Member, posts: Sequence[Post]) -> list[Row]:
    ids = {post.wording_id for post in posts}
    hidden = set(search.awaited_from(member).filter(wording__in=ids))
    labels = Label.objects.in_bulk(ids - hidden)
    read = Prediction.objects.prefetch_related("version").in_bulk(ids - hidden)
    return [
        Row(post, labels.get(post.wording_id), read.get(post.wording_id), post.wording_id in hidden)
        for post in posts
    ]


def wording_ids(
    project: Project, wanted: Filter, ids: Sequence[str] | None, most: int
) -> list[int]:
    """What a bulk action applies to: these posts, or else all that match. At most `most` + 1."""
    posts = wanted.posts(project) if ids is None else project.posts.filter(external_id__in=ids)
    return list(posts.values_list("wording", flat=True).distinct()[: most + 1])


def _of_class(project: Project, wanted: PostClass) -> QuerySet[Prediction]:
    return project.predictions.filter(**predictions.of_class(project, wanted))


def _or_one(share: float | None) -> float:
    return 1 if share is None else share
