"""A search as a person or a command asks for it, and what can be done with its results."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from annotation import access, classes, saving
from annotation.models import Label, Member, Post, PostClass, Project
from annotation.search import awaited_from
from jobs.problem import Problem
from learning import listing
from monitoring.questions import answers, questions
from monitoring.search import finding
from monitoring.search.finding import Found
from monitoring.search.ranking import Hit


@dataclass(frozen=True)
class Asked:
    """One of the three."""

    query: str = ""
    like: str = ""  # a post's id
    question: str = ""  # its slug or name

    def __bool__(self) -> bool:
        return bool(self.query or self.like or self.question)


@dataclass(frozen=True)
class Result(listing.Row):
    reposts: int
    score: float


def find(
    project: Project,
    asked: Asked,
    posts: QuerySet[Post] | None,
    top: int,
    awaited: QuerySet | None = None,
) -> Found:
    if sum(map(bool, vars(asked).values())) > 1:
        raise Problem("Search by one thing at a time: a query, a post or a standing question.")
    if asked.question:
        question = questions.named(project, asked.question).query
        return answers.find(project, question, posts, top, awaited)
    if asked.like:
        return finding.like(project, access.post(project, asked.like), posts, top)
    return finding.by_query(project, asked.query, posts, top)


def find_for(member: Member, asked: Asked, wanted: listing.Filter, top: int) -> Found:
    posts = None if wanted == listing.Filter() else listing.visible(member, wanted)
    return find(member.project, asked, posts, top, awaited_from(member))


def rows(member: Member, hits: Sequence[Hit]) -> list[Result]:
    posts = Post.objects.select_related("wording").in_bulk([hit.post for hit in hits])
    hits = [hit for hit in hits if hit.post in posts]
    found = listing.rows(member, [posts[hit.post] for hit in hits])
    return [
        Result(**vars(row), reposts=hit.reposts, score=hit.score)
        for row, hit in zip(found, hits, strict=True)
    ]


@transaction.atomic
def make_class(member: Member, name: str, wording_ids: Sequence[int], keywords: str) -> PostClass:
    """A new class, with these texts as its first labels. Where posts have several, it is added."""
    project = member.project
    if not wording_ids:
        raise Problem("Choose the posts that belong in the new class.")
    added = classes.add(project, name, keywords=keywords[:1000])
    known = project.classes.filter(retired=False).in_bulk()
    labels = Label.objects.in_bulk(wording_ids if project.multi_label else [])
    by_others = defaultdict(list)
    for pk in wording_ids:
        by_others[labels[pk].classes if pk in labels else ()].append(pk)
    for others, ids in by_others.items():
        saving.label_all(member, ids, [added, *(known[pk] for pk in others if pk in known)])
    return added
