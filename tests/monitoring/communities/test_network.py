import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from monitoring.communities import hashtags, network, profiles
from monitoring.communities.countries import Atlas
from monitoring.communities.network import NOBODY


def graph(pairs, size):
    return network.counts(*np.array(pairs).T, (size, size))


def test_planted_communities_are_recovered_though_a_fifth_of_the_reposts_stray():
    draw, planted = np.random.default_rng(1), np.repeat(range(6), 100)
    authors = draw.integers(600, size=9000)
    groups = np.where(draw.random(9000) < 0.2, draw.integers(6, size=9000), planted[authors])
    reposts = network.counts(authors, groups * 100 + draw.integers(100, size=9000), (600, 600))

    found = network.partition(reposts, prune=False)

    assert adjusted_rand_score(planted, found.community) > 0.98
    assert found.modularity > 0.6
    assert found.stability > 0.95


def test_pruning_keeps_the_largest_part_that_repeated_reposts_connect():
    repeated, single = [(0, 1), (2, 1), (4, 5)] * 2, [(3, 1), (1, 3), (4, 1)]

    found = network.partition(graph(repeated + single, 7), prune=True)

    assert (found.community != NOBODY).tolist() == [True] * 3 + [False] * 4
    assert found.reposts.sum() == 4


@pytest.mark.parametrize(
    ("pairs", "pruned"),
    [
        ([(n, 0) for n in range(1, 50)] * 2 + [(60, 0)], True),
        ([(n, 0) for n in range(1, 50)] + [(1, 0)], False),
        ([(n, n // 50 * 50) for n in range(100) if n % 50] * 2, False),
    ],
    ids=["plenty repeat", "few repeat", "two camps that never meet"],
)
def test_by_default_it_is_pruned_only_where_enough_is_left(pairs, pruned):
    assert network.partition(graph(pairs, 100)).pruned is pruned


def test_hashtags_are_ranked_by_how_surely_their_odds_are_higher():
    inside, everywhere = np.array([90, 40, 3, 2]), np.array([900, 50, 3, 2])

    ranked = hashtags.telling(inside, everywhere, size=100, total=1000)

    assert [each.hashtag for each in ranked] == [1, 2]
    assert ranked[0].odds_ratio == pytest.approx((40.5 / 60.5) / (10.5 / 890.5))


def test_numbers_and_cut_off_words_are_not_hashtags():
    assert hashtags.in_tokens("#1 (#flood) #भूकंप #2day c#m #reli...") == {"flood", "भूकंप", "2day"}


def test_a_profile_is_read_under_the_names_that_tools_give_its_fields():
    assert profiles.read({"User Location": "Lima", "botometer_score": "0,4"}) == ("Lima", 0.4)
    assert profiles.read({"location": "the bridge", "bot_score": "NaN"}) == ("", None)
    assert profiles.read({"author.location": 7, "bot_score": 1, "verified": "True"}) == ("", None)


def test_a_location_gives_a_country_only_where_it_leaves_no_doubt():
    expected = {
        **dict.fromkeys(["Atlanta, Georgia", "Paris, TX", "Houston Texas", "U.S.A."], "US"),
        "Tacoma, WA": "US",
        "Nowhere Much, UK": "GB",
        **dict.fromkeys(["Київ", "Україна", "somewhere 🇺🇦"], "UA"),
        "Paris": "FR",
        "Cölbe, Deutschland": "DE",
        "London, ON": "CA",
        "Cebu City, PH": "PH",
        **dict.fromkeys(["Georgia", "Earth", "in my head", "OK", "Hope", "🇺🇦🇺🇸", ""], ""),
    }
    atlas = Atlas()
    assert {location: atlas.country(location) for location in expected} == expected
