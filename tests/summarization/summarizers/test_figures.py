import pytest

from summarization.summarizers import figures, names
from tests.summarization.candidates import made


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Death toll from the quake rises to 1,805", {"dead": 1805}),
        ("Death toll: at least seven", {"dead": 7}),
        ("Storm kills 21, with 388 people injured", {"dead": 21, "injured": 388}),
        ("Typhoon kills 27 as 1.2 million evacuated", {"dead": 27, "evacuated": 1_200_000}),
        ("500K flee; 87 are still unaccounted for", {"evacuated": 500_000, "missing": 87}),
        ("40,000 homes without power", {"without power": 40_000}),
        ("2 killed by a falling tree", {}),
        ("12 dead in the north and 30 dead in the south", {}),
        ("Last year's storm killed 7,000", {}),
        ("Death toll could rise to 500", {}),
        ("Rumours of 100 dead are not true", {}),
        ("is it true 100 died??", {}),
        ("At 10:30 injured people arrived", {}),
        ("Death toll at 7.30 pm is unknown", {}),
        ("Storm kills 300 chickens", {}),
    ],
)
def test_totals_are_read_from_a_post(text, found):
    assert {each.measure: each.value for each in figures.in_post(*made(text))} == found


def series(*texts):
    posts = made(*texts)
    return [list(each.reports) for each in figures.conflicts(posts, names.learn(posts))]


def test_a_total_may_fall_but_an_old_value_that_is_repeated_is_not_news():
    assert series("87 missing", "40 missing", "87 missing, so sad") == [[87, 40]]
    assert series("At least 24 dead", "At least 21 dead") == [[24, 21]]


def test_a_round_floor_does_not_displace_a_higher_count():
    assert series("12 dead", "27 dead", "More than 20 dead") == [[12, 27]]


def test_a_much_smaller_count_is_another_total_unless_it_is_a_correction():
    assert series("100 dead", "At least 17 dead", "Death toll hits 21") == [[17, 21]]
    assert series("312 injured", "23 people hurt in the clean-up", "388 injured") == [[312, 388]]
    assert series("312 injured", "Correction: 31 injured") == [[312, 31]]


def test_each_place_has_its_own_total():
    assert series("12 dead in Orlo", "30 dead in Vesna", "15 dead in Orlo") == [[12, 15]]


def test_naming_the_events_own_area_makes_no_new_total():
    chatter = [f"Rain all day in Sarnay, street {number}" for number in range(30)]
    assert series(*chatter, "12 dead in Sarnay", "Death toll rises to 15") == [[12, 15]]
