"""Which posts a person means to delete, and what would go with them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from annotation import bulk
from annotation.models import Post, Project
from annotation.search import PostFilter
from monitoring.tracking import forgetting


@dataclass(frozen=True)
class Selection:
    """These ids, or else this author's posts, or else all that match."""

    ids: Sequence[str] | None = None
    author: str = ""  # with what others reposted of them, as that holds their words
    matching: PostFilter | None = None
    reposts: bool = False  # also every other post with the same words
    up_to: int | None = None  # what arrived after this post was not there to be confirmed

    @property
    def handle(self) -> str:
        return self.author.strip().lstrip("@")

    def posts(self, project: Project) -> QuerySet[Post]:
        posts = self._named(project)
        if self.reposts:
            # Posts that are only a link have the same tokens, and nothing else in common.
            worded = posts.exclude(wording__joined_tokens="").values("wording")
            posts = project.posts.filter(Q(pk__in=posts.values("pk")) | Q(wording__in=worded))
        return posts if self.up_to is None else posts.filter(pk__lte=self.up_to)

    def _named(self, project: Project) -> QuerySet[Post]:
        if self.ids is not None:
            return project.posts.filter(external_id__in=bulk.among(self.ids))
        if self.handle:
            theirs = Q()
            for name in (self.handle, f"@{self.handle}"):
                theirs |= Q(author__iexact=name) | Q(repost_of_author__iexact=name)
            return project.posts.filter(theirs)
        return project.posts.none() if self.matching is None else self.matching.posts(project)


@dataclass(frozen=True)
class Extent:
    posts: int
    annotations: int  # on these posts; each passes to a repost, if one stays
    reposts: int  # posts with the same words that would stay
    rejected: int  # the author's, among those that tracking turned away


def extent(project: Project, selection: Selection) -> Extent:
    posts = selection.posts(project)
    count = posts.count()
    worded = posts.exclude(wording__joined_tokens="")
    alike = project.posts.filter(wording__in=worded.values("wording"))
    answers = project.annotations.filter(current=True, post__in=posts.values("pk"))
    return Extent(
        posts=count,
        annotations=answers.exclude(classes=()).count(),
        reposts=0 if count == project.tally.posts else alike.count() - worded.count(),
        rejected=forgetting.by_author(project, selection.handle).count() if selection.handle else 0,
    )
