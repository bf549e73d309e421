import pytest

from annotation.places import gazetteers, geonames, lookup, suggesting, world
from jobs.problem import Problem
from jobs.runner import silent
from tests.coast import say


def test_a_town_lies_in_the_district_of_its_name():
    found = {each.name: each for each in geonames.entries([geonames.area("Manicaland")])}
    assert found["Chimanimani"].parent == found["Chimanimani District"].code


def test_areas_lie_in_known_ones_and_every_country_can_be_typed():
    countries, areas = world.countries(), world.areas()
    assert {each.parent for each in areas} <= {*countries, *(each.code for each in areas)}
    assert not [each.name for each in countries.values() if "," in each.name]


def test_a_district_without_a_town_is_listed():
    assert sum(each.level == 2 for each in geonames.entries([geonames.area("Nepal")])) == 77


def test_a_country_gives_its_towns_with_their_provinces_and_spellings(project):
    gazetteers.use_areas(project, "philippines", silent)

    def places(text):
        wording = say(project, text).wording_id
        return [each.place and str(each.place) for each in lookup.of_wordings([wording])[wording]]

    assert places("#PrayForTacloban") == ["Tacloban, Leyte"]
    assert places("Ash over Legazpi") == ["Legaspi, Albay"]
    assert places("The eye is over Dolores, Eastern Samar")[0] == "Dolores, Eastern Samar"
    assert places("Roofs gone in San Jose") == [None]
    assert places("This is real, says Victoria in Mexico") == []
    assert "CC BY" in lookup.required(project).credit


def test_an_area_is_a_country_or_a_province_by_name_or_code():
    typed = {"NPL": "NP", " nepal": "NP", "UK": "GB", "Ivory Coast": "CI", "Georgia": "GE"}
    typed |= {"Texas": "US-TX", "us-tx": "US-TX", "Leyte": "PH-LEY", "Kosovo": "XK"}
    assert {each: geonames.area(each).code for each in typed} == typed
    with pytest.raises(Problem, match=r"Several areas.*PK-PB"):
        geonames.area("Punjab")
    with pytest.raises(Problem, match="no country, state or province called “Narnia”"):
        geonames.area("Narnia")


def test_the_posts_suggest_their_area_and_only_part_of_a_vast_country():
    texts = ["Water in Houston", "Help Corpus Christi", "Beira is flooded", "Hope is real"] * 5
    assert suggesting.areas([*texts, "Love from Paris"]) == ["Texas", "Mozambique"]
