import pytest

from summarization.summarizers import parser, subevents
from summarization.summarizers.candidates import Pair
from tests.summarization.candidates import made


def test_a_pair_weighs_its_overlap_discounted_for_being_rare():
    posts = made("bridge collapsed", "bridge collapsed again", "roof collapsed", "bridge is open")
    for post in posts[:3]:
        post.pairs = (Pair(post.tokens[0], "collapse", 0, 1),)
    weights = {each.name: each.weight for each in subevents.ranked(posts).values()}
    expected = {"bridge collapsed": 2 / 3 * (2 / 3 * 3 / 4), "roof collapsed": 1 * (1 / 2 * 1 / 2)}
    assert weights == pytest.approx(expected)
    assert list(weights) == list(expected)


def test_the_pairs_of_one_headline_are_one_sub_event():
    pairs = (Pair("storm", "shut", 0, 1), Pair("school", "shut", 2, 1))
    posts = made("storm shuts schools", "storm shuts schools today", pairs=pairs)
    assert len(subevents.leading(posts, 10)) == 1


def test_a_pair_that_the_parser_found_in_few_of_its_posts_is_not_listed():
    posts = made(*(f"storm warning {number}" for number in range(9)))
    posts[0].pairs = (Pair("storm", "warn", 0, 1),)
    assert subevents.ranked(posts)
    assert not subevents.leading(posts, 10)


@pytest.mark.skipif(not parser.available(), reason="spaCy's en_core_web_sm is not installed.")
def test_a_noun_goes_with_the_verb_that_it_depends_on():
    posts = made(
        "RT @ana: #Karu radio says two #buildings have toppled in Orlo http://t.co/a",
        "The army has closed the roads and bridges.",
        "http://t.co/a",
    )
    found = list(parser.pairs([each.text for each in posts]))
    assert found[0] == (Pair("building", "topple", 4, 6),)
    assert {pair[:2] for pair in found[1]} == {(n, "close") for n in ("army", "road", "bridge")}
    assert found[2] == ()
