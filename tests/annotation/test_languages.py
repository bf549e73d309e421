import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation import deleting, ingest, language_mix, languages, words
from annotation.exports import Export
from annotation.records import Record
from jobs.models import Job
from tests import abroad, story

ENGLISH = "The bridge has collapsed and nobody can cross the river"
SPANISH = abroad.TEXTS["es"][0]


def detected(text):
    return languages.detect(" ".join(words.tokens(text)))


@pytest.mark.parametrize(
    ("spellings", "code"),
    [
        (["en", "EN", " en ", "en-US", "en_GB", "eng", "English"], "en"),
        (["es", "es-419", "spa", "Spanish", "español"], "es"),
        (["tl", "fil", "Tagalog"], "fil"),
        (["in", "id"], "id"),
        (["iw", "he"], "he"),
        (["zh-Hant", "zh-cn", "cmn"], "zh"),
        (["nb", "no"], "no"),
        (["", "und", "zxx", "qme", "x-private", "n/a", "NaN", "NA", "unknown", "7"], ""),
    ],
)
def test_every_spelling_of_a_language_has_one_code(spellings, code):
    assert {languages.code(each) for each in spellings} == {code}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (ENGLISH, "en"),
        (f"RT @news: {SPANISH} #pray #for #the #people #of #the #town https://example.org/a", "es"),
        (abroad.TEXTS["ne"][1], "ne"),
        ("Nou bezwen dlo ak manje paske kay nou kraze", "ht"),
        ("地震で橋が崩落した", "ja"),
        ("help please", ""),
        ("#flood #help #now 🌊🌊 12 13 14", ""),
        ("", ""),
    ],
)
def test_a_text_gets_its_language_unless_it_is_too_short_to_tell(text, code):
    assert detected(text) == code


@given(st.text())
def test_any_text_or_given_language_comes_to_a_code_that_can_be_stored_and_named(text):
    for code in (detected(f"{text} a{text} b{text} c{text}"), languages.code(text)):
        assert len(code) <= 3
        assert languages.name(code)


def test_a_given_language_stands_over_the_detected_one_whenever_it_comes(project):
    ingest.store(project, [Record("a", ENGLISH), Record("b", SPANISH, language="und")])
    assert language_mix.counts(project) == {"en": 1, "es": 1}
    ingest.store(project, [Record("a", ENGLISH, language="PCM")])  # the same post again
    ingest.store(project, [Record("c", f"RT @b: {SPANISH}", language="gl-ES")])  # a repost
    ingest.store(project, [Record("d", SPANISH, language="pt")])  # too late
    assert sorted(project.wordings.values_list("language", flat=True)) == ["gl", "pcm"]
    project.tally.refresh_from_db()
    assert language_mix.counts(project) == {"gl": 1, "pcm": 1}


def test_an_export_keeps_a_given_language_as_it_came_and_fills_in_the_detected(project):
    given = Record("a", ENGLISH, language="en-GB")
    ingest.store(project, [given, Record("b", SPANISH), Record("c", "ok")])
    assert [post.get("language") for post in Export(project).posts()] == ["en-GB", "es", None]


def test_a_project_becomes_multilingual_at_a_tenth_and_stays_so_down_to_a_twentieth(project):
    def after_deleting(count):
        spanish = project.posts.filter(wording__language="es").values_list("pk", flat=True)
        deleting.delete_posts(project, list(spanish[:count]))
        return project.tally.multilingual

    ingest.store(project, [Record(str(n), f"{ENGLISH} {n}") for n in range(360)])
    ingest.store(project, abroad.records("es", 39))
    assert not project.tally.multilingual
    ingest.store(project, abroad.records("es", 1, first=39))
    assert project.tally.multilingual
    assert Job.objects.filter(kind="score").exists()  # which makes the new vectors
    assert after_deleting(21)
    assert not after_deleting(1)
    assert language_mix.counts(project) == {"en": 360, "es": 18}


def test_a_handful_of_posts_makes_a_project_multilingual_only_if_they_are_most_of_it(project):
    ingest.store(project, story.records(10) + abroad.records("es", 5))
    assert not project.tally.multilingual
    ingest.store(project, abroad.records("ne", 6))
    assert project.tally.multilingual
