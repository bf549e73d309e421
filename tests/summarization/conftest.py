from datetime import timedelta

import pytest

from annotation import ingest
from annotation.records import Answer, Record
from jobs.runner import silent
from summarization import briefings, recipes
from summarization.reading import Reading
from tests import story


@pytest.fixture
def post(project):
    """`post("Bridge down", "damage", hour=3)` stores one, with `marked` as its rationale."""

    def store(text, label="damage", hour=0, marked=None, **fields):
        spans = [(text.index(marked), text.index(marked) + len(marked))] if marked else None
        record = Record(
            id=f"b{project.posts.count()}",
            text=text,
            created_at=None if hour is None else story.START + timedelta(hours=hour),
            split="train",
            answers=[Answer(label.split(), spans)] if label else [],
            **fields,
        )
        ingest.store(project, [record])
        return project.posts.get(external_id=record.id)

    return store


@pytest.fixture
def brief(project):
    """`brief(words=50)` writes an edition as the command does, and reads it."""

    def write(name="", **asked):
        return Reading(briefings.write_now(project, recipes.make(project, **asked), silent, name))

    return write
