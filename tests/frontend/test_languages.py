import pytest

from annotation import bulk, ingest
from tests import abroad, story
from tests.frontend import keyword_model

PAGE = "/projects/flood/languages/"


@pytest.fixture
def mixed(project):
    ingest.store(project, story.records(6, labelled=False) + abroad.records("es", 30))
    return project


def test_an_annotator_ticks_and_types_their_languages(mixed, first, browse):
    client = browse(first)
    shown = client.post(PAGE, {"read": ["es"], "others": "Nepali, hi,"}, follow=True)
    assert "You get posts in Spanish, Hindi and Nepali" in shown.text
    assert 'value="ne" checked' in client.get(PAGE).text


def test_a_language_that_does_not_exist_is_refused_and_the_ticks_stay(mixed, first, browse):
    shown = browse(first).post(PAGE, {"read": ["es"], "others": "Spanglishy"}).text
    assert "There is no language “Spanglishy”" in shown
    assert 'value="es" checked' in shown
    first.refresh_from_db()
    assert first.languages == []


def test_a_manager_sets_languages_and_sees_which_nobody_reads(mixed, manager, first, browse):
    client = browse(manager)
    client.post(f"/projects/flood/team/{first.pk}/languages/", {"read": ["en"]})
    assert "Nobody" not in client.get(PAGE).text  # the manager still gets any language
    client.post(PAGE, {"read": ["en"]})
    assert client.get(PAGE).text.count("Nobody") == 1


def test_a_viewer_sees_the_counts_and_why_the_encoder_was_chosen(mixed, viewer, browse):
    shown = browse(viewer).get(PAGE).text
    assert "are not in English, so Tocsin uses its multilingual encoder" in shown
    assert "?language=es" in shown
    assert 'name="read"' not in shown


@pytest.mark.parametrize("few", [0, 100])
def test_posts_are_filtered_by_a_language_s_name_or_code(mixed, manager, browse, monkeypatch, few):
    monkeypatch.setattr(bulk, "MANY", few)
    ingest.store(mixed, abroad.records("ne", 2))
    client = browse(manager)
    for typed in ("ne", "Nepali"):
        assert "2 posts match" in client.get(f"/projects/flood/posts/?language={typed}").text
    assert "There is no language" in client.get("/projects/flood/posts/?language=zz").text


def test_the_model_page_scores_each_language_and_says_what_it_lacks(live, manager, browse):
    client, url = browse(manager), "/projects/flood/model/"
    assert "Language by language" not in client.get(url).text
    ingest.store(live.project, abroad.records("es", 6, labelled=True, split="test"))
    keyword_model.train(live.project)
    shown = client.get(url).text
    assert "Language by language" in shown
    assert "in Spanish, which the encoder e5-small-v2 was not made for" in shown
    tried = client.post("/projects/flood/attention/try/", {"text": abroad.TEXTS["es"][0]})
    assert "This text is in Spanish" in tried.text
