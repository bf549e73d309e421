"""Finding posts by their words, labels, annotators and time."""

from dataclasses import dataclass
from datetime import datetime

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Lower
from django.db.models.lookups import Exact

from annotation import bulk, classes, languages, signs, text_index
from annotation.models import Label, Member, Post, Project, Role, Wording
from annotation.places import lookup
from jobs.problem import Problem

FEW = 15_000  # wordings, whose posts are quicker to sort than to pick out of a million in order
STATES = {
    "labelled": "Labelled",
    "unlabelled": "Unlabelled",
    "rationale": "With a rationale",
    "disputed": "Opinions differ",
    "flagged": "Flagged",
    "skipped": "Skipped",
    "queued": "In the queue",
}


@dataclass(frozen=True)
class PostFilter:
    """Every condition that is given must hold. What is true of a text is true of its reposts."""

    text: str = ""
    label: str = ""  # a class name
    priority: str = ""
    annotator: str = ""
    author: str = ""
    state: str = ""  # a key of STATES
    split: str = ""
    language: str = ""  # its name or code
    since: datetime | None = None
    until: datetime | None = None
    place: str = ""  # a name or a code

    def posts(self, project: Project) -> QuerySet[Post]:
        """In no particular order."""
        posts = with_text(project, self._start(project), self.text)
        if self.label:
            [wanted] = classes.named(project, [self.label])
            posts = posts.filter(
                wording__in=project.labels.filter(classes__has=wanted.pk).values("pk")
            )
        if self.priority:
            given = project.labels.filter(priority=self.priority)
            posts = posts.filter(wording__in=given.values("pk"))
        if self.annotator:
            theirs = Q(annotator__username=self.annotator) | Q(credit=self.annotator)
            answers = project.annotations.filter(theirs, current=True).exclude(classes=())
            if not (project.members.filter(user__username=self.annotator) or answers.exists()):
                raise Problem(f"Nobody called “{self.annotator}” has annotated in {project}.")
            posts = posts.filter(wording__in=answers.values("wording"))
        if self.author:
            # As a subquery, or SQLite would read every post in order of time to spare a sort.
            is_theirs = Exact(Lower("author"), Lower(Value(self.author.lstrip("@"))))
            posts = posts.filter(pk__in=project.posts.filter(is_theirs).values("pk"))
        if self.state:
            posts = posts.filter(_in_state(project, self.state))
        if self.split:
            posts = posts.filter(bulk.one_of("wording", project.wordings.filter(split=self.split)))
        if self.language:
            spoken = project.wordings.filter(language=languages.typed(self.language))
            posts = posts.filter(bulk.one_of("wording", spoken))
        if self.since:
            posts = posts.filter(created_at__gte=self.since)
        if self.until:
            posts = posts.filter(created_at__lt=self.until)
        return posts

    def _start(self, project: Project) -> QuerySet[Post]:
        """The project's posts, or those that name the place."""
        posts, lists = Post.objects.all(), []
        if phrases := text_index.parse(self.text)[0]:
            lists.append(Wording.objects.filter(pk__in=text_index.matching(phrases)))
        if self.place:
            lists.append(named := lookup.wordings(project, self.place))
            posts = posts.filter(wording__in=named)
        if connection.vendor == "sqlite" and any(not each[FEW:].exists() for each in lists):
            # A sum has no index, so SQLite starts from the few wordings and not from every post.
            return posts.alias(owner=F("project_id") + 0).filter(owner=project.pk)
        return posts.filter(project=project)

    @property
    def reveals_answers(self) -> bool:
        return bool(self.label or self.priority or self.state in ("disputed", "rationale"))


def with_text(project: Project, posts: QuerySet[Post], text: str) -> QuerySet[Post]:
    """Those that have all of these words, phrases, mentions and links."""
    phrases, literals = text_index.parse(text)
    if phrases:
        posts = posts.filter(wording__in=text_index.matching(phrases))
    for literal in literals:
        posts = posts.filter(signs.having(project, literal))
    return posts


def each_tried(posts: QuerySet[Post]) -> QuerySet[Post]:
    """The same posts, to be narrowed to a few wordings. The filter is then tried on their posts.

    Otherwise SQLite starts from the filter, and goes through all that pass it, again and again.
    """
    if connection.vendor != "sqlite":
        return posts
    return Post.objects.filter(Exists(posts.filter(pk=OuterRef("pk"))))


def awaited_from(member: Member) -> QuerySet:
    """The wordings whose answers this person must not see, as their own may still be wanted."""
    if member.role != Role.ANNOTATOR:
        return member.project.queue.none().values_list("wording", flat=True)
    own = member.project.annotations.filter(annotator=member.user, current=True)
    unanswered = member.project.queue.filter(~Exists(own.filter(wording=OuterRef("wording"))))
    return unanswered.values_list("wording", flat=True)


def _in_state(project: Project, state: str) -> Q:
    if state == "unlabelled":
        return Q(~Exists(Label.objects.filter(pk=OuterRef("wording"))))
    if state == "flagged":
        return Q(pk__in=project.flags.filter(resolved=False).values("post"))
    rows: dict[str, QuerySet] = {
        "labelled": project.labels.all(),
        "rationale": project.labels.filter(rationale__isnull=False),
        "disputed": project.labels.filter(disputed=True),
        "skipped": project.annotations.filter(current=True, classes=()),
        "queued": project.queue.all(),
    }
    return Q(wording__in=rows[state].values("wording"))
