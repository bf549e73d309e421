import html
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation import words
from jobs.problem import Problem

BITS = [
    *["Bridge", "12", "dead,", "(roads)", "#flood", "İzmir'de", "&amp;", "&nbsp;", "RT", "@user:"],
    *["http://t.co/x", "🌊", "👨🏻‍🚒", "地震", "جسر", "...", " ", " ", "  ", "\r\n", "\u00a0", "´"],
]
texts = st.lists(st.sampled_from(BITS), max_size=12).map("".join) | st.text(max_size=40)


def marked(text, *tokens):
    return words.spans_of(text, [words.tokens(text).index(token) for token in tokens])


@pytest.mark.parametrize(
    ("text", "tokens", "spans"),
    [
        ("🌊🌊 Bridge collapsed in Beira", ["bridge", "collapsed"], [(3, 19)]),
        ("Flood\r\n\r\n12 dead", ["12", "dead"], [(9, 16)]),
        ("İzmir'de 12 dead", ["12", "dead"], [(9, 16)]),
        ("roads &amp; bridges", ["&", "bridges"], [(6, 19)]),
        ("地震で橋が崩落した", ["橋", "崩", "落"], [(3, 4), (5, 7)]),
        ('"Dam burst," she said', ['"dam', 'burst,"'], [(1, 10)]),
        ("need http://t.co/x water", ["need", "water"], [(0, 4), (19, 24)]),
    ],
)
def test_spans_are_code_points_into_the_unaltered_text(text, tokens, spans):
    assert marked(text, *tokens) == spans


@pytest.mark.parametrize(
    "repost",
    [
        "RT @radio: Bridge down...http://t.co/a",
        "rt @a: RT @b_2 bridge   DOWN... https://example.org/x?y=1 @c",
        "@someone@mastodon.example Bridge down...",
    ],
)
def test_a_repost_has_the_tokens_of_its_original(repost):
    assert words.tokens(repost) == words.tokens("Bridge down...") == ("bridge", "down...")


def test_words_that_only_look_like_a_repost_or_a_mention_are_read():
    assert words.tokens("RT this: write to help@example.org")[::4] == ("rt", "help@example.org")


def test_a_joined_emoji_is_one_word():
    assert [piece.text for piece in words.pieces("👨🏻‍🚒 here") if piece.word] == ["👨🏻‍🚒", "here"]


@given(texts)
def test_pieces_tile_the_text(text):
    pieces = words.pieces(text)
    assert "".join(text[piece.start : piece.end] for piece in pieces) == text
    assert all(piece.text == html.unescape(text[piece.start : piece.end]) for piece in pieces)


@given(texts)
def test_tokens_are_those_of_the_read_words_and_survive_being_joined(text):
    tokens = words.tokens(text)
    assert tokens == tuple(word.token for word in words.read_words(text))
    assert tuple(" ".join(tokens).split()) == tokens


@given(texts, st.randoms(use_true_random=False))
def test_token_indices_survive_a_trip_through_spans(text, random):
    chosen = tuple(index for index in range(len(words.tokens(text))) if random.random() < 0.5)
    spans = words.spans_of(text, chosen)
    assert words.checked_spans(text, spans) == spans
    assert words.overlapping(words.read_words(text), spans) == chosen


@pytest.mark.parametrize(
    ("span", "cause"),
    [((0, 6), "outside"), ((-1, 2), "outside"), ((2, 2), "empty"), ((3, 1), "reversed")],
)
def test_a_bad_span_is_refused_with_its_cause(span, cause):
    with pytest.raises(Problem, match=cause):
        words.checked_spans("Flood", [span])


def test_overlapping_spans_are_joined_and_neighbours_are_not():
    assert words.checked_spans("x" * 9, [(6, 8), (2, 6), (0, 3)]) == [(0, 6), (6, 8)]


def test_the_short_cut_for_usual_words_changes_no_token():
    parts = ["", "www.", "http://", "HTTP://", "@", "Ab", "&amp", ":", ".", "/", "_", "é", "…", " "]
    for text in map("".join, product(parts, repeat=4)):
        assert words.tokens(text) == tuple(word.token for word in words.read_words(text))
