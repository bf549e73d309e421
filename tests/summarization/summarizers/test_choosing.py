import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation import words
from summarization.summarizers import choosing, duplicates, names, terms, worth
from summarization.summarizers.methods import METHODS, rationale_coverage
from tests.summarization.candidates import made


def chosen(posts, limit=200, method="weighted", embed=None):
    choice = choosing.choose(posts, limit, METHODS[method], names.learn(posts), embed)
    return [line.post.text for line in choice.lines]


PIECES = [
    "flood",
    "7.4",
    "left-wing",
    "don't",
    "@ana",
    "http://t.co/a",
    "地震で",
    "—",
    "🌊",
    "\x1c",
]


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join), min_size=1, max_size=8),
    st.integers(1, 30),
    st.sampled_from(list(METHODS)),
)
def test_the_limit_holds_however_the_words_are_counted(texts, limit, method):
    whole = " ".join(chosen(made(*texts), limit, method))
    assert len(whole.split()) <= limit
    assert len(words.split(whole.replace("\x1c", " "))) <= limit
    assert len(re.findall(r"\w+", re.sub(r"http\S+|@\w+", "", whole))) <= limit


def test_terms_are_stems_and_whole_numerals():
    tokens = words.tokens("RT @ana: The #floods, flooding 1,200 homes at 7.4 http://t.co/a")
    assert terms.of(tokens) == {"flood", "1200", "home", "7.4"}


def test_ratsum_weighs_rationale_words_and_numerals_over_all_the_posts():
    first, second = made("Bridge collapsed, 12 hurt", "Sadly bridge closed", rationale=(1,))
    first.copies = 3
    weights = rationale_coverage([first, second]).weights
    assert weights == pytest.approx({"collaps": np.log(4), "12": np.log(4), "bridg": np.log(2)})


@pytest.mark.parametrize("method", METHODS)
def test_a_posts_weight_gets_it_in(method):
    posts = made("Water main burst near school", "Power line fell across road")
    for heavy, light in (posts, posts[::-1]):
        heavy.weight, light.weight = 1, 0.6
        assert chosen(posts, 5, method) == [heavy.text]


def test_of_two_rewordings_the_earlier_stays_except_in_ratsum():
    posts = made("Thousands flee as the river rises", "As river rises, thousands flee their homes")
    assert chosen(posts, method="raclts") == [posts[0].text]
    assert len(chosen(posts, method="ratsum")) == 2


@pytest.mark.parametrize(
    "texts",
    [
        ("Main road bridge collapsed in Orlo", "Main road bridge collapsed in Vesna"),
        ("main road bridge collapsed in orlo", "main road bridge collapsed in vesna"),
        ("Orlo road bridge has collapsed", "Vesna road bridge has collapsed"),
        ("Main road bridge collapsed #Orlo", "Main road bridge collapsed #Vesna"),
        ("12 houses washed into the river", "40 houses washed into the river"),
        ("two houses washed into the river", "six houses washed into the river"),
        ("The river bridge has collapsed", "The river bridge hasn't collapsed"),
        ("पुल टूट गया सड़क बंद पटना", "पुल टूट गया सड़क बंद दिल्ली"),
    ],
)
def test_posts_that_differ_in_a_place_a_number_or_a_denial_are_not_duplicates(texts):
    posts = made(*texts)
    assert duplicates.alike(posts, None).all()
    assert duplicates.originals(posts, names.learn(posts)) == [0, 1]


def test_a_rewording_that_adds_a_fact_takes_the_earlier_posts_place():
    posts = made("the road bridge has collapsed", "the road bridge has collapsed in Orlo")
    assert duplicates.originals(posts, names.learn(posts)) == [1, 1]


@pytest.mark.parametrize("shared", [0, 3])
def test_the_encoder_finds_rewordings_that_share_no_word_whatever_its_scale(shared):
    posts = made("residents evacuate the area", "people flee their town", "shops sell out of rice")

    def embed(texts):
        meanings = np.eye(len(texts))[[0 if "flee" in each else n for n, each in enumerate(texts)]]
        vectors = np.c_[meanings, np.full(len(texts), shared)]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    assert chosen(posts, embed=embed) == [posts[0].text, posts[2].text]


@pytest.mark.parametrize(
    ("text", "fragment"),
    [
        ("Schools shut as the typhoon nears the isl…", True),
        ("Schools shut as typhoon nears: MANILA (AP) - The... http://t.co/a #news", True),
        ("Schools shut as the typhoon nears and ... via @ana", True),
        ("iolent typhoon shuts schools", True),
        ("schools shut as the typhoon nears", False),
        ("#flood http://t.co/a", True),
        ("Schools shut... the typhoon nears", False),
        ("Schools shut as the typhoon nears http://t.c…", False),
    ],
)
def test_what_is_a_fragment(text, fragment):
    post, other = made(text, "Violent winds have shut the schools")
    assert worth.fragments([post, other]) == ({post} if fragment else set())


def test_a_fragment_appears_only_when_there_is_nothing_else_to_say():
    posts = made(
        "Dam burst, bridge down, school flooded, clinic…", "Water main burst near the school"
    )
    assert chosen(posts, 6) == [posts[1].text]
    assert chosen(posts[:1]) == [posts[0].text]


def test_one_headline_in_many_wordings_does_not_crowd_out_the_rest():
    spellings = [f"{a}{b}x" for a in "bcdfghjklmnp" for b in "bcdfghjklmnpqrstvwxz"]
    headlines = [f"typhoon bears down on the northern coast {each}" for each in spellings]
    posts = made(*headlines, "clinic roof leaks")
    posts[-1].weight = 0.05
    assert chosen(posts, 40)[1:] == ["clinic roof leaks"]


@pytest.mark.parametrize(
    "text",
    ["Yay no school", "Roof is gone LOL", "Roof is gone 😂", "Roof\ue022 gone", r"Roof\xa0gone"],
)
def test_a_joking_or_garbled_post_loses_to_a_plain_one(text):
    assert worth.plainness(text) < worth.plainness("HELP!! Has anyone seen my sister? 😭") == 1
