import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.places import choosing, naming, spelling
from annotation.places.choosing import Spot
from annotation.places.matching import Matcher, Name
from tests import coast

READINGS = {
    "Water is rising in Tarvolan": ["XA0101"],
    "water is rising in tarvolan, pls help": ["XA0101"],
    "TARVOLAN'S bridge is down": ["XA0101"],
    "No power in Tarbolan": ["XA0101"],
    "#PrayForTarvolan": ["XA0101"],
    "#prayfortarvolan": ["XA0101"],
    "#tarvolanneedswater": ["XA0101"],
    "#EasternKessar": ["XA01"],
    "#easternkessar": ["XA01"],
    "Landfall in E. Kessar": ["XA01"],
    "Penaluz &amp; PEÑALUZ": ["XA0202"],
    "Pen\u0303aluz has no road": ["XA0202"],
    "@Tarvolan https://example.org/Tarvolan": [],
    "@relief.Tarvolan.social @ana@Tarvolan.example help@city.Tarvolan.example": [],
    "Mr. Tarvolan has spoken": [],
    "Hope you are all safe": [],
    "We live in hope": [],
    "Two dead in Hope": ["XA0103"],
    "Brgy. Hope is under water": ["XA0103"],
    "Tarvolan, Hope and Peñaluz are cut off": ["XA0101", "XA0103", "XA0202"],
    "Roofs gone in San Orrel": [None],
    "Roofs gone in San Orrel, Velmora": ["XA0201", "XA02"],
    "Eastern Kessar update: roofs gone in San Orrel": ["XA01", "XA0102"],
    "San Orrel is hit, and so are Velmora and Eastern Kessar": [None, "XA02", "XA01"],
    "Rain in Velmora": ["XA02"],
    "Rain in Velmora City": ["XA0203"],
    "Eastern, Kessar": [],
}


def test_a_name_is_a_place_only_with_the_evidence_that_it_needs(project):
    coast.load(project)
    assert {text: coast.codes(coast.say(project, text)) for text in READINGS} == READINGS


def test_names_in_other_scripts_are_found(project):
    coast.load(project, "name,pcode,alt_names\nGorkha,N1,गोरखा\nKumamoto,J1,熊本\nDerna,L1,درنة\n")
    assert coast.codes(coast.say(project, "गोरखा मा भूकम्प")) == ["N1"]
    assert coast.codes(coast.say(project, "熊本で橋が崩落した")) == ["J1"]
    assert coast.codes(coast.say(project, "https://example.org/1熊本で停電")) == ["J1"]
    assert coast.codes(coast.say(project, "سيول في دَرنة")) == ["L1"]


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("City of Tarvolan (Capital)", {"city of tarvolan", "tarvolan"}),
        ("Region VIII (Kessar)", {"region viii", "kessar"}),
        ("Distrito de Búzi", {"distrito de buzi", "buzi"}),
        ("Sta. Fe", {"santa fe"}),
        ("Central Region", {"central region"}),
        ("12", set()),
    ],
)
def test_an_official_name_also_gives_the_name_that_people_use(name, keys):
    assert naming.keys(name) == keys


def test_size_decides_between_namesakes_only_when_one_dwarfs_the_rest():
    city, town, hamlet = (Spot(n, (str(n),), 9, n) for n in (2_000_000, 100_000, 3000))
    assert choosing.by_name([hamlet, city]) == city
    assert choosing.by_name([town, city]) is None
    assert choosing.by_name([town, hamlet]) is None


@given(st.lists(st.sampled_from(["San", "Orrel", "orrel", "#", " ", "-", "_", "x", "İ", "熊"])))
def test_a_name_as_written_can_be_typed_back_to_correct_it(pieces):
    name = Name((Spot(1, ("1",), 9, None),), 0)
    for match in Matcher({"san orrel": name, "orrel": name, "熊 熊": name}).find("".join(pieces)):
        assert spelling.key(match.written) == match.key
