import json

import pytest

from annotation import imports, languages
from annotation.exports import Choices, Export
from annotation.reading.options import Options
from annotation.reading.reader import Reader


@pytest.fixture(autouse=True)
def no_language_is_detected(monkeypatch):
    """So that an export holds only what its files said."""
    monkeypatch.setattr(languages, "detect", lambda joined_tokens: languages.UNKNOWN)


@pytest.fixture
def file(tmp_path):
    """`file(name, content)` writes bytes, text, or a list of objects as JSON lines."""

    def write(name, content, encoding="utf-8"):
        if isinstance(content, list):
            content = "".join(json.dumps(each) + "\n" for each in content)
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


class Posts(list):
    """In Tocsin's JSON, with the `report` on their file."""


@pytest.fixture
def read():
    def posts_of(path, **options):
        with Reader(path, Options(**options)) as reader:
            survey = reader.check()
            several = bool(survey.several_at)
            records = [record.as_json(several) for batch in reader.batches() for record in batch]
        posts = Posts(json.loads(json.dumps(records)))
        posts.report = survey.report
        return posts

    return posts_of


@pytest.fixture
def bring(project, file):
    """`bring(rows)` imports them into the project, and returns the Import."""

    def imported(rows, name="posts.jsonl", into=project, **options):
        return imports.from_files(into, [file(name, rows)], Options(**options))[0]

    return imported


@pytest.fixture
def written(project):
    """An export's bytes."""
    return lambda format, of=project, **choices: b"".join(
        Export(of, Choices(format, **choices)).chunks()
    )


@pytest.fixture
def exported(written):
    """An export in a format of JSON lines, parsed."""

    def parsed(format="jsonl", **choices):
        return [json.loads(line) for line in written(format, **choices).splitlines()]

    return parsed
