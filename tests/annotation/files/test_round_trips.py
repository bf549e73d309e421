"""Export, import into a new project, export: the same posts, whatever they hold."""

import json
from datetime import UTC, datetime
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation import ingest, projects, words
from annotation.formats import FORMATS, READABLE, WRITABLE
from annotation.records import Answer, Record

AWKWARD = [
    *[
        "Bridge",
        "12 dead",
        "🌊",
        "👨🏻‍🚒",
        "İzmir'de",
        "地震で橋が",
        "جسر",
        "&amp;",
        "<script>",
        "http://t.co/x",
    ],
    *["=1+1", "@ana", "-", "+", "'", '"', ",", ";", "|", "\\", "[", "_x000D_", "RT"],
    *[" ", "  ", "\t", "\n", "\r", "\r\n", "\u00a0", "\u2028", "\x1b", "\ufeff"],
]
texts = (
    st.lists(
        st.sampled_from(AWKWARD) | st.characters(min_codepoint=1, codec="utf-8"),
        min_size=1,
        max_size=8,
    )
    .map("".join)
    .filter(str.strip)
)
names = st.sampled_from(["", "ana", "@bo", "=cy", "Dée 7"])
values = st.recursive(
    texts | st.integers(-(2**62), 2**62) | st.booleans() | st.none() | st.just(0.25),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)


@st.composite
def answers(draw, text, several, by):
    classes = st.sampled_from(["damage", "needs, urgent", "=other", "避難", "7"])
    edges = sorted(draw(st.sets(st.integers(0, len(text)), max_size=4)))
    spans = words.checked_spans(text, zip(edges[::2], edges[1::2], strict=False))
    return Answer(
        draw(st.lists(classes, min_size=1, max_size=3 if several else 1, unique=True)),
        draw(st.sampled_from([spans, None])),
        draw(st.sampled_from(["", "critical"])),
        by,
        draw(st.sampled_from(["imported", "typed", "accepted"])),
        draw(st.booleans()),
        draw(st.sampled_from(["", "Eyewitness", "=NGO, local"])),
    )


@st.composite
def records(draw, several):
    made = []
    for id in draw(
        st.lists(
            st.sampled_from(["1294030472427835393", "007", "a/b", "-5", "é"]),
            min_size=1,
            unique=True,
        )
    ):
        text = draw(texts)
        moments = st.datetimes(datetime(2006, 1, 1), datetime(2040, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001
        made.append(
            Record(
                id,
                text,
                draw(st.none() | moments),
                draw(names),
                draw(names),
                draw(st.sampled_from(["", "tl"])),
                draw(st.sampled_from(["", "train", "test"])),
                draw(
                    st.dictionaries(
                        st.sampled_from(["event", "url", "ward no", "=x", "metadata"]),
                        values,
                        max_size=2,
                    )
                ),
                [
                    draw(answers(text, several, by))
                    for by in draw(st.lists(names, max_size=2, unique=True))
                ],
            )
        )
    return made


@pytest.mark.parametrize("format", [name for name in WRITABLE if name in READABLE])
def test_a_format_that_goes_both_ways_loses_nothing(format, manager, bring, written):
    numbers = count()

    @settings(max_examples=25, suppress_health_check=[HealthCheck.too_slow])
    @given(st.data(), st.booleans(), st.booleans())
    def check(data, several, each_annotator):
        first, second = (
            projects.create(f"P{next(numbers)}", manager.user, multi_label=several) for _ in "12"
        )
        ingest.store(first, data.draw(records(several)))
        bring(
            written(format, first, each_annotator=each_annotator),
            f"out{FORMATS[format].suffix}",
            second,
        )
        before, after = (
            [
                json.loads(line)
                for line in written("jsonl", each, each_annotator=each_annotator).splitlines()
            ]
            for each in (first, second)
        )
        assert after == before

    check()
