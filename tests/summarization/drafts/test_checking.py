import pytest

from summarization.drafts import checking, prose

POSTS = [
    "Flood in Orlo: 12 people dead, 40 injured and 1,200 homes destroyed.",
    "No deaths reported in Vesna. The Karu bridge has not collapsed.",
    "5 missing in Hale, 9 missing in Navo.",
    "Twenty-five cows killed in Pell. 2.5 million are without power.",
    "Storm kills 7 injures 30 in Brisco.",
    "At Lannet 3 are dead, 80 feared dead.",
    "It is a rumour that the Timber dam burst.",
    "Is the hospital closed? Shelters are open at the stadium.",
    "0 injuries at the quay. Hundreds evacuated.",
]


def check(sentence):
    return checking.check(sentence, [checking.Text(each) for each in POSTS])


@pytest.mark.parametrize(
    ("sentence", "posts"),
    [
        ("twelve people were killed in the flood in Orlo.", [0]),
        ("1200 homes have been destroyed.", [0]),
        ("there were no deaths in Vesna.", [1]),
        ("the Karu bridge hasn't collapsed.", [1]),
        ("nine are missing in Navo.", [2]),
        ("25 cows were killed.", [3]),
        ("2,500,000 people are without power.", [3]),
        ("30 injured in Brisco.", [4]),
        ("80 are feared dead at Lannet.", [5]),
        ("hundreds were evacuated.", [8]),
        ("shelters are open, and 5 are missing in Hale.", [7, 2]),
    ],
)
def test_a_sentence_that_its_posts_bear_out_cites_them(sentence, posts):
    assert check(sentence) == (posts, "")


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("13 people are dead in Orlo.", "number"),
        ("fourteen people are dead in Orlo.", "number"),
        ("120 homes were destroyed.", "number"),
        ("thousands were evacuated.", "number"),
        ("2.5 billion are without power.", "number"),
        ("40 people are dead in Orlo.", "number"),
        ("12 homes were destroyed.", "number"),
        ("9 are missing in Hale.", "number"),
        ("25 were killed in Pell.", "number"),
        ("7 were injured in Brisco.", "number"),
        ("80 are dead at Lannet.", "number"),
        ("12 people are dead in Manila.", "word"),
        ("a flood in el salvador.", "word"),
        ("12 people are dead in Navo.", "word"),
        ("deaths were reported in Vesna.", "denial"),
        ("no homes were destroyed in Orlo.", "denial"),
        ("the Karu bridge collapsed.", "denial"),
        ("the Timber dam burst.", "denial"),
        ("the hospital is closed.", "denial"),
        ("there were injuries at the quay.", "denial"),
        ("it is Orlo.", "fragment"),
    ],
)
def test_any_other_is_dropped_with_its_reason(sentence, reason):
    assert check(sentence) == ([], reason)


def test_every_sentence_of_a_post_is_borne_out_by_that_post():
    for index, post in enumerate(POSTS):
        assert all(index in check(each).posts for each in prose.sentences(post)), post


@pytest.mark.parametrize(
    ("post", "read"),
    [
        ("RT @ann: #Orlo bridge is down 🌊 http://t.co/x via @news", "Orlo bridge is down."),
        ("Roads &amp; rail shut! #flood #help", "Roads & rail shut!"),
        ("Shelter open\nBring water and blank…", "Shelter open. Bring water and."),
        ("@ann http://t.co/x", ""),
    ],
)
def test_a_post_is_given_to_the_writer_as_running_text(post, read):
    assert prose.of_post(post) == read


def test_an_abbreviation_ends_no_sentence():
    text = "the U.S. sent aid to St. Pell . it is 7.4 km away."
    assert prose.sentences(text) == ["the U.S. sent aid to St. Pell.", "it is 7.4 km away."]
