"""Asking for an edition's draft, and the job that writes it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import regex
from django.conf import settings
from django.db import transaction

from annotation import languages
from annotation.models import Post
from jobs import service as jobs
from jobs.models import Job
from jobs.problem import Problem
from jobs.runner import Report
from summarization.drafts import composing, prose
from summarization.drafts.models import Draft, DraftSource
from summarization.models import Edition, Mark
from summarization.reading import Reading

SHAPES = {"plain": "Plain", "clusters": "By cluster"}
MOST_POSTS = 300

_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)


class Material(NamedTuple):
    sections: dict[int, list[Post]]
    notes: list[str]


def request(edition: Edition, shape: str = "plain") -> Job:
    _material(edition)  # what can't be written is refused at once
    return jobs.request("draft", edition.briefing.project_id, key=str(edition.pk), shape=shape)


def job_of(edition: Edition) -> Job | None:
    """The job that is writing its draft, or that last tried to."""
    own = Job.objects.filter(kind="draft", project_id=edition.briefing.project_id)
    return own.filter(key=str(edition.pk)).order_by("-pk").first()


def current(edition: Edition) -> Draft | None:
    return Draft.objects.filter(edition=edition).first()


def run(job: Job, report: Report) -> dict[str, int] | None:
    """The `draft` job."""
    editions = Edition.objects.filter(briefing__project=job.project_id, pk=int(job.key))
    edition = editions.first()
    return {"draft": write(edition, job.params["shape"], report).pk} if edition else None


def write(edition: Edition, shape: str, report: Report) -> Draft:
    sections, notes = _material(edition)
    report("Loading the writer, which is downloaded the first time", 0)
    writer, paragraphs, dropped = _writer(), [], Counter[str]()
    for done, (section, posts) in enumerate(sections.items()):
        texts = [prose.of_post(each.text) for each in posts]

        def written(share: float, done: int = done) -> None:
            report("Writing the draft", (done + share) / len(sections))

        made = composing.compose(texts, writer, shape == "clusters", written)
        dropped += made.dropped
        for paragraph in made.paragraphs:
            sentences = [[text, [posts[at].pk for at in cited]] for text, cited in paragraph]
            paragraphs.append([section, sentences])
    fields: dict[str, Any] = {"paragraphs": paragraphs, "dropped": dropped, "notes": notes}
    with transaction.atomic():
        Draft.objects.filter(edition=edition).delete()
        draft = Draft.objects.create(
            edition=edition, clustered=shape == "clusters", writer=writer_name(), **fields
        )
        read = (each for posts in sections.values() for each in posts)
        DraftSource.objects.bulk_create(DraftSource(draft=draft, post=each) for each in read)
    return draft


def writer_name() -> str:
    """Without its folder, which is no reader's business."""
    return Path(settings.WRITER).name


def _writer() -> composing.Writer:
    from summarization.drafts.t5 import T5

    return T5(settings.WRITER)


def _material(edition: Edition) -> Material:
    """Prose would pass a rumour off as news, so those are left out."""
    sections: dict[int, list[Post]] = {}
    foreign, rumours = Counter[str](), 0
    for chapter in Reading(edition).chapters:
        for entry in chapter.entries:
            text, language = prose.of_post(entry.post.text), entry.post.wording.language
            if entry.mark.truth == Mark.Truth.RUMOUR:
                rumours += 1
            elif language != languages.ENGLISH and (language or _OTHER_SCRIPT.search(text)):
                foreign[language] += 1
            elif text:
                sections.setdefault(chapter.section.pk, []).append(entry.post)
    notes = list(_left_out(foreign, rumours))
    if not sections:
        raise Problem(" ".join(["This briefing has no posts to write a draft from.", *notes]))
    if sum(map(len, sections.values())) > MOST_POSTS:
        raise Problem(f"A draft is written from up to {MOST_POSTS} posts. Ask for fewer words.")
    return Material(sections, notes)


def _left_out(foreign: Counter[str], rumours: int) -> Iterator[str]:
    if foreign:
        known = [code for code, _ in foreign.most_common(5) if code]
        named = languages.names(known) if known else "other languages"
        yield f"T5 reads only English, so posts in {named} ({foreign.total()}) are left out."
    if rumours:
        yield f"Posts that are marked as rumours ({rumours}) are left out."
