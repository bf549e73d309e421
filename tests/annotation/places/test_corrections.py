import pytest
from django.core.exceptions import PermissionDenied

from annotation import deleting, ingest
from annotation.models import Mention, PlaceCorrection
from annotation.places import corrections, lookup, mentions
from annotation.places.matching import Matcher
from annotation.records import Record
from jobs import service as jobs
from jobs.problem import Problem
from tests import coast
from tests.coast import codes, say


@pytest.fixture(autouse=True)
def _gazetteer(project):
    coast.load(project)


def test_a_name_is_settled_for_one_text_and_its_reposts(project, first):
    post, other = say(project, "Roofs gone in San Orrel"), say(project, "Calm in San Orrel")
    correction = corrections.correct(first, "San Orrel", "San Orrel, Velmora", post)
    assert codes(say(project, "RT @a: Roofs gone in San Orrel")) == ["XA0201"]
    assert codes(other) == [None]
    corrections.withdraw(first, correction)
    assert codes(post) == [None]


def test_a_name_settled_everywhere_gives_way_to_what_a_post_says(project, manager, work):
    bare, told = say(project, "Help San Orrel"), say(project, "Help San Orrel, Velmora")
    corrected = say(project, "San Orrel is dry")
    corrections.correct(manager, "San Orrel", "", corrected)
    settled = corrections.correct(manager, "san orrel", "XA0102")
    expected = [["XA0102"], ["XA0201", "XA02"], []]
    assert [codes(each) for each in (bare, told, corrected)] == expected
    assert codes(say(project, "More rain in San Orrel")) == ["XA0102"]
    coast.load(project)
    assert [codes(each) for each in (bare, told, corrected)] == expected
    corrections.withdraw(manager, settled)
    work("locate")
    assert codes(bare) == [None]


def test_a_place_can_be_added_ruled_out_or_given_a_spelling(project, manager, work):
    unnamed, short = say(project, "The old market is gone"), say(project, "No signal in Tvln")
    storm = say(project, "Peñaluz makes landfall")
    corrections.correct(manager, "", "Tarvolan", unnamed)
    corrections.correct(manager, "Tvln", "Tarvolan")
    corrections.correct(manager, "Penaluz", "")
    work("locate")
    assert [codes(each) for each in (unnamed, short, storm)] == [["XA0101"], ["XA0101"], []]


def test_corrections_follow_their_place_into_a_gazetteer_with_other_codes(project, manager):
    post = say(project, "Roofs gone in San Orrel")
    corrections.correct(manager, "San Orrel", "XA0201", post)
    coast.load(project, "name,pcode\nElsewhere,E1\n")
    assert codes(post) == []
    coast.load(project, "name,pcode,lat,lon\nSan Orrel,B,10.52,124.01\nSan Orrel,A,11.5,125.25\n")
    assert codes(post) == ["B"]
    coast.load(project, "name,pcode,lat,lon\nKelvarra,B,1,1\nSan Orrel,C,10.5,124\n")
    assert codes(post) == ["C"]


def test_only_a_reviewer_settles_a_name_everywhere(first):
    with pytest.raises(PermissionDenied):
        corrections.correct(first, "San Orrel", "XA0102")


def test_a_typed_place_is_never_guessed(project):
    assert lookup.named(project, " xa0101 ") == lookup.named(project, "TARBOLAN")
    assert lookup.named(project, "San Orrel, Velmora [gone]").code == "XA0201"
    with pytest.raises(Problem, match=r"2 places .* San Orrel, Velmora \(XA0201\)"):
        lookup.named(project, "San Orrel")
    with pytest.raises(Problem, match="no place called “Atlantis”"):
        lookup.named(project, "Atlantis")


def test_each_text_is_read_once_as_it_arrives(project, work, monkeypatch):
    say(project, "Rain in Velmora")
    read, find = [], Matcher.find
    monkeypatch.setattr(Matcher, "find", lambda self, text: read.append(text) or find(self, text))
    texts = ["Wind in Tarvolan", "RT @a: Wind in Tarvolan", "RT @a: Rain in Velmora"]
    ingest.store(project, [Record(text, text) for text in texts])
    jobs.announce("arrivals read", project.pk)
    work("locate")
    assert read == texts[:1]
    assert codes(project.posts.get(external_id=texts[1])) == ["XA0101"]


def test_a_name_settled_while_a_batch_is_read_is_not_overwritten(project, manager):
    ingest.store(project, [Record("1", "Help San Orrel")])
    pending = ["XA0102"]

    def meanwhile(stage, share):
        mentions._lexicon(project.pk, lookup.required(project).stamp)
        if pending:
            corrections.correct(manager, "San Orrel", pending.pop())

    mentions.catch_up(project, meanwhile)
    assert codes(project.posts.get()) == ["XA0102"]


def test_what_is_known_of_a_post_goes_with_it(project, manager):
    post = say(project, "Roofs gone in San Orrel and Tarvolan")
    corrections.correct(manager, "San Orrel", "XA0201", post)
    deleting.delete_posts(project, [post.pk])
    assert not Mention.objects.exists()
    assert not PlaceCorrection.objects.exists()
