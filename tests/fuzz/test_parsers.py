"""Whatever a file or a query holds, it works or raises a Problem that can be shown and stored.

FUZZ_EXAMPLES=2000 makes this a long run, with new examples each time.
"""

import csv
import io
import json
import os
from contextlib import contextmanager
from zoneinfo import ZoneInfo

import orjson
import pytest
from django.db import transaction
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from annotation import imports, search, times, words
from annotation.exports import Choices, Export
from annotation.reading.checking import UNSTORABLE
from annotation.reading.options import Options
from jobs.problem import Problem
from tests import story
from tests.fuzz import samples

SHEETS_FLAGS = samples.FILES["a.xlsx"].rindex(b"xl/worksheets/sheet1.xml") - 38
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 0))
fuzz = settings(
    max_examples=EXAMPLES or 25, derandomize=not EXAMPLES, suppress_health_check=list(HealthCheck)
)

pieces = st.sampled_from(samples.TEXTS)
texts = pieces | st.lists(pieces | st.text(max_size=8), max_size=4).map("".join)
values = st.recursive(
    texts | st.sampled_from([None, True, *samples.NUMBERS]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)
storable = texts.filter(lambda text: not UNSTORABLE.search(text))


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


@st.composite
def spoiled(draw, originals, replacements):
    """One of them, with a part or two replaced or renamed."""
    copy = json.loads(json.dumps(draw(st.sampled_from(originals))))
    for _ in range(draw(st.integers(1, 2))):
        found = list(places(copy))
        node, key = found[draw(st.integers(0, len(found) - 1))]
        if isinstance(node, dict) and draw(st.integers(0, 4)) == 4:
            node[draw(texts)] = node.pop(key)
        elif replacements is values or isinstance(node[key], str):
            node[key] = draw(replacements)
    return copy


@contextmanager
def works_or_says_why():
    with transaction.atomic():
        try:
            yield
        except Problem as problem:
            assert_storable(str(problem))
            assert_storable(problem.report.as_json() if hasattr(problem, "report") else {})
        transaction.set_rollback(True)


def assert_storable(value):
    """As PostgreSQL has it, also when the tests run on SQLite. orjson refuses a surrogate."""
    assert b"\\u0000" not in orjson.dumps(value).replace(b"\\\\", b"")


@pytest.fixture
def bring(project, tmp_path):
    def in_and_out(name, content, **options):
        (path := tmp_path / name).write_bytes(content)
        with works_or_says_why():
            [done] = imports.from_files(project, [path], Options(skip_refused=True, **options))
            assert_storable(done.report)
            for line in b"".join(Export(project, Choices("jsonl")).chunks()).splitlines():
                assert_storable(orjson.loads(line))

    return in_and_out


def encoded(text):
    return text.encode(errors="surrogatepass")


@fuzz
@given(document=spoiled(samples.DOCUMENTS, values), suffix=st.sampled_from(["json", "jsonl"]))
@example(document={"text": "a", "label": samples.ENDLESS_LIST}, suffix="json")
@example(document={"text": "a", "rationales": samples.ENDLESS_LIST}, suffix="json")
@example(
    document={"text": samples.ENDLESS_ENTITY, "rationales": samples.ENDLESS_ENTITY[:-1] + "8"},
    suffix="json",
)
@example(document={"\ud800text": "a", "\0": 1}, suffix="json")
def test_json_in_any_format(bring, document, suffix):
    bring(f"a.{suffix}", json.dumps(document).encode())


@fuzz
@given(rows=spoiled([samples.TABLE], texts), separator=st.sampled_from(",;\t"))
@example(rows=[["id", "\0text"], ["1", "a"]], separator=",")
def test_a_table(bring, rows, separator):
    csv.writer(file := io.StringIO(), delimiter=separator, escapechar="\x1e").writerows(rows)
    bring("a.csv", encoded(file.getvalue()))


@fuzz
@given(lines=spoiled([samples.CHAT], texts))
def test_a_chat(bring, lines):
    bring("a.txt", encoded("\n".join(map("".join, lines))))


@fuzz
@given(
    name=st.sampled_from(list(samples.FILES)),
    changes=st.lists(st.tuples(st.integers(0, 6000), st.integers(0, 255)), min_size=1, max_size=4),
    encoding=st.sampled_from(["", "", "", "utf-16", "utf-7", "unicode_escape", "idna", "punycode"]),
)
@example(name="a.zip", changes=[(144, 0)], encoding="")  # a member with no name
@example(name="a.zip", changes=[(169, 128)], encoding="")  # one that starts before the file
@example(name="a.xlsx", changes=[(SHEETS_FLAGS, 1)], encoding="")  # a sheet with a password
def test_damaged_bytes(bring, name, changes, encoding):
    content = bytearray(samples.FILES[name])
    for at, byte in changes:
        content[at % len(content)] = byte
    bring(name, content, encoding=encoding)


@fuzz
@given(storable)
@example(samples.ENDLESS_ENTITY)
def test_words_cover_a_text_and_agree_with_its_tokens(text):
    cut = words.pieces(text)
    assert "".join(text[each.start : each.end] for each in cut) == text
    assert words.tokens(text) == tuple(each.token for each in words.read_words(text))
    assert_storable([words.tokens(text), [each.text for each in cut]])


@fuzz
@given(query=storable, since=st.just("2026-01-01") | storable)
@example(query="", since="0001-01-01")
def test_a_search(project, query, since):
    with works_or_says_why():
        story.add(project, "Bridge collapsed")
        moment = times.bound(since, ZoneInfo("Asia/Manila"))
        list(search.PostFilter(text=query[:300], since=moment).posts(project))
