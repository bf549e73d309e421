"""The attention review."""

from dataclasses import replace

import pytest

from annotation import classes, ingest, projects
from annotation.records import Answer, Record
from learning import versions
from tests import story
from tests.frontend import keyword_model

ATTENTION = "/projects/flood/attention/"
ALL = f"{ATTENTION}?show=all"
TABS = [ALL, f"{ATTENTION}phrases/", f"{ATTENTION}try/"]


@pytest.fixture
def client(browse, reviewer):
    return browse(reviewer)


def found(client, **query):
    return [row.post.external_id for row, _ in client.get(ATTENTION, query).context["rows"]]


def probed(client, post, **query):
    return client.get(f"{ATTENTION}{post.pk}/probe/", query)


def test_it_takes_a_reviewer(browse, first, live):
    assert {browse(first).get(path).status_code for path in TABS} == {403}


def test_with_no_model_every_tab_says_so(client):
    assert all("No model yet" in client.get(path).text for path in TABS)


def test_a_quick_model_gives_no_heat_and_every_tab_says_so(client, project, live):
    keyword_model.train(project, "quick")
    assert all("gives no attention" in client.get(path).text for path in TABS)
    assert "heat-" not in client.get(ALL).text


def test_the_heat_map_stands_beside_people_s_rationale(client, project, live):
    ingest.store(
        project, [Record("x", "Orlo bridge collapsed", answers=[Answer(["damage"], [(0, 4)])])]
    )
    page = client.get(ATTENTION, {"phrase": "orlo bridge"}).text
    assert 'class="heat-6" title="49% of the attention">bridge<' in page
    assert "<mark>Orlo</mark>" in page
    assert "0% the same words" in page


def test_filters_find_disagreement_and_doubt(client, project, live):
    odd = [
        Record("class", "roof torn off", answers=[Answer(["needs"])]),
        Record("words", "Orlo bridge collapsed", answers=[Answer(["damage"], [(0, 4)])]),
        Record("doubt", "bridge water"),
    ]
    ingest.store(project, odd)
    keyword_model.train(project)
    assert found(client, show="other-class") == ["class"]
    assert found(client, show="other-rationale") == ["words"]
    assert found(client, confidence="low") == ["doubt"]
    [irrelevant] = classes.named(project, ["irrelevant"])
    assert len(found(client, predicted=irrelevant.pk)) == 16


def test_pages_keep_the_filter_and_share_no_post(client, live):
    assert "?show=labelled&amp;page=2" in client.get(ATTENTION, {"show": "labelled"}).text
    pages = [found(client, show="labelled", page=number) for number in (1, 2, 3)]
    assert len(set().union(*pages)) == sum(map(len, pages)) == 42


@pytest.mark.parametrize("query", [{"label": "999"}, {"page": "0"}])
def test_a_stale_address_finds_nothing_and_says_why(client, live, query):
    assert "does not exist any more" in client.get(ATTENTION, query).text


@pytest.mark.parametrize("version", ["7", "new", "9" * 30])
def test_an_unknown_version_is_a_message(client, live, version):
    assert client.get(ATTENTION, {"version": version}).status_code == 400


def test_a_version_that_is_not_live_is_announced(client, project, live):
    keyword_model.train(project)
    assert "It is not live" in client.get(ATTENTION, {"version": 1}).text
    versions.delete(live)
    assert "have been deleted" in client.get(ATTENTION, {"version": 1}).text


def test_hiding_words_moves_the_prediction(client, project, live):
    [post] = story.add(project, "RT @ana: Orlo bridge collapsed")
    assert not probed(client, post, hidden=[0, 99, "x"]).context["probe"].changed
    for query in ({"hidden": [1, 2]}, {"hide": "rationale"}):
        page = probed(client, post, **query).text
        assert "Changed its answer" in page
        assert "95% →</span> <b>25%" in page
    assert probed(client, post, hide="the rest").context["probe"].hidden == {0}


def test_two_versions_are_compared_under_their_names(client, project, live):
    keyword_model.train(project, "quick")
    page = probed(client, project.posts.first(), compare=1).text
    assert '<span class="who">Quick v2</span>' in page
    assert '<span class="who">FAC-BERT v1</span>' in page


def test_any_text_can_be_tried_and_stays_text(client, project, live):
    page = client.post(f"{ATTENTION}try/", {"text": '"><script> need blankets'}).text
    assert "Needs" in page
    assert "<script>" not in page
    assert project.posts.count() == 48


def test_a_tried_text_gets_its_priority(client, project, live, monkeypatch):
    projects.change(project, priorities=True)
    read = keyword_model.KeywordModel._read
    monkeypatch.setattr(
        keyword_model.KeywordModel, "_read", lambda *given: replace(read(*given), priority=0.97)
    )
    assert "Critical · 0.97" in client.post(f"{ATTENTION}try/", {"text": "need blankets"}).text


def test_a_post_stays_text_in_the_list_and_in_the_correction_form(client, project, live):
    [post] = story.add(project, "</script><img src=x> bridge")
    assert "<img src=x" not in client.get(ALL).text
    assert "<img" not in client.get(f"{ATTENTION}{post.pk}/label/?correct").text


def test_a_held_out_post_is_not_labelled_beside_the_model_s_answer(client, project, live):
    [post] = story.add(project, "bridge collapsed", split="test")
    assert "correct" not in client.get(f"{ATTENTION}{post.pk}/label/").text


def test_a_phrase_leads_to_its_posts(client, project, live):
    page = client.get(f"{ATTENTION}phrases/")
    post_class, [phrase, *_] = page.context["by_class"][0]
    assert phrase.text in " ".join(story.PHRASES["damage"])
    assert len(found(client, predicted=post_class.pk, phrase=phrase.text)) == phrase.posts


def test_it_opens_on_the_labelled_posts(client, live):
    assert all(row.label for row, _ in client.get(ATTENTION, follow=True).context["rows"])


def test_with_several_classes_a_post_each_is_shown_and_can_be_ticked(client, project, live):
    projects.change(project, multi_label=True)
    ingest.store(project, [Record("x", "roof torn off", answers=[Answer(["damage", "needs"])])])
    side = f"{ATTENTION}{project.posts.get(external_id='x').pk}/label/"
    assert client.get(side).text.count('class="chip') == 2
    assert client.get(f"{side}?correct").text.count(" checked") == 2
