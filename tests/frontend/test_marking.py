"""A post's text on a page: marked, heated, and otherwise as it came."""

import html
import re

import pytest
from django.utils.html import strip_tags

from frontend import marking
from frontend.marking import drawn


def marks(page):
    return [html.unescape(strip_tags(each)) for each in re.findall("<mark.*?>(.*?)</mark>", page)]


@pytest.mark.parametrize(
    ("text", "span", "marked"),
    [
        ("🌊🌊 Bridge collapsed in Beira", (3, 19), "Bridge collapsed"),
        ("Flood\r\n\r\n12  dead.", (9, 17), "12  dead"),
        ("roads &amp; bridges gone", (0, 19), "roads & bridges"),
        ("地震で橋が崩落した", (3, 7), "橋が崩落"),
        ("<script>alert(1)</script> down", (26, 30), "down"),
    ],
)
def test_a_span_is_one_mark_and_the_text_is_unchanged(text, span, marked):
    page = drawn(text, [span])
    assert marks(page) == [marked]
    assert html.unescape(strip_tags(page)) == html.unescape(text)


def test_shared_token_indices_mark_the_same_words_in_a_repost():
    assert marks(drawn("RT @ana: Bridge down http://t.co/x now", tokens=[0, 1, 2])) == [
        "Bridge down",
        "now",
    ]


def test_heat_is_relative_to_the_hottest_word_and_skips_what_models_do_not_read():
    page = drawn("@ana the bridge fell", weights=[0.01, 0.66, 0.33])
    heat = re.findall(r'class="heat-(\d)"[^>]*>(\w+)', page)
    assert heat == [("0", "the"), ("6", "bridge"), ("3", "fell")]


def test_nearly_even_attention_does_not_darken_every_word():
    assert marking.heat_levels([0.24, 0.24, 0.24, 0.28]) == [0, 0, 0, marking.HEAT_LEVELS]
    assert marking.heat_levels([0.5, 0.5]) == [0, 0]
