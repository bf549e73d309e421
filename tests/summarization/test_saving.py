"""Unsaved and saved briefings and their schedules, through the API and the jobs."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from annotation import ingest, projects
from jobs import runner
from jobs import service as jobs
from jobs.models import Job
from summarization import briefings, recipes
from summarization.models import Briefing, Edition
from tests import story
from tests.frontend import keyword_model


def url(name, *route):
    return reverse(f"api:{name}", args=["flood", *route])


@pytest.fixture
def edition(project, brief):
    ingest.store(project, story.records(12))
    return brief().edition


def test_a_request_only_queues_the_work_and_a_repeat_is_answered_at_once(
    project, api, viewer, post, work
):
    post("The old bridge collapsed at Orlo")
    client, asked = api(viewer), {"words": 50, "labels": ["damage"]}
    queued = client.post(url("briefings"), asked)
    assert (queued.status_code, queued.data["latest"]) == (202, None)
    work("brief")
    done = client.get(url("briefing", queued.data["id"]))
    assert [each["id"] for each in done.data["latest"]["posts"]] == ["b0"]
    assert client.post(url("briefings"), asked).status_code == 200

    post("Roof torn off the school in Vesna")
    assert client.post(url("briefings"), asked).status_code == 202


def test_a_briefing_that_cannot_be_written_gives_its_cause(api, viewer, edition):
    queued = api(viewer).post(url("briefings"), {"words": 20, "minimum": 4}).data
    runner.run(queued["job"]["id"])
    failed = api(viewer).get(url("briefing", queued["id"])).data
    assert "Allow more words" in failed["job"]["error"]
    assert failed["latest"] is None


def test_only_a_reviewer_saves_and_marks(api, first, reviewer, edition):
    for name, route, body in [
        ("save-edition", [edition.pk], {"name": "Morning"}),
        ("marks", [], {"post": "p0", "truth": "false"}),
        ("refresh-briefing", [edition.briefing_id], {}),
    ]:
        assert api(first).post(url(name, *route), body).status_code == 403
        assert api(reviewer).post(url(name, *route), body).status_code < 300
    assert [each["truth"] for each in api(first).get(url("marks")).data] == ["false"]


def test_another_projects_editions_are_out_of_reach(api, outsider, edition):
    projects.create("Other", outsider)
    for name in ("edition", "document"):
        elsewhere = reverse(f"api:{name}", args=["other", edition.pk])
        assert api(outsider).get(elsewhere).status_code == 404


def test_a_saved_briefing_keeps_what_was_read_and_gains_editions(
    api, reviewer, edition, brief, work
):
    client = api(reviewer)
    saved = client.post(url("save-edition", edition.pk), {"name": "Morning"}).data
    assert saved["editions"] == [edition.pk]
    clash = client.post(url("save-edition", brief().edition.pk), {"name": " Morning"})
    assert "already saved as “Morning”" in clash.data["detail"]

    client.post(url("refresh-briefing", saved["id"]))
    work("brief")
    changed = client.patch(url("briefing", saved["id"]), {"every_minutes": 60}).data
    assert (changed["name"], len(changed["editions"])) == ("Morning", 2)
    assert changed["due_at"]
    assert client.delete(url("briefing", saved["id"])).status_code == 204
    assert client.get(url("briefings")).data == []


def test_a_due_briefing_is_written_once_however_many_turns_were_missed(edition, work):
    briefing = briefings.save(edition, "Hourly", every_minutes=60)
    briefings.request_due()
    assert not Job.objects.filter(kind="brief").exists()

    due = timezone.now() - timedelta(minutes=200)
    Briefing.objects.filter(pk=briefing.pk).update(due_at=due)
    for _ in range(2):
        briefings.request_due()
        work("brief")
    briefing.refresh_from_db()
    assert (briefing.editions.count(), briefing.due_at) == (2, due + timedelta(hours=4))


def test_scoring_readies_the_first_page_and_refreshes_what_follows_the_model(
    learnable, edition, brief, work, monkeypatch
):
    following = briefings.save(edition, "Follows", after_training=True)
    staying = brief("Stays").edition.briefing
    keyword_model.install(monkeypatch)
    keyword_model.train(learnable)
    for _ in range(2):
        jobs.announce("posts scored", learnable.pk)
        work("rebrief", "brief")
    assert [each.model for each in following.editions.all()] == ["FAC-BERT v1", ""]
    assert staying.editions.count() == 1
    assert briefings.is_current(
        briefings.unsaved(learnable, recipes.default(learnable)).editions.get()
    )


def test_saving_leaves_the_saved_edition_current_and_the_unsaved_ones_not(edition, brief):
    other = brief(words=30).edition
    briefings.save(edition, "Morning")
    assert (briefings.is_current(edition), briefings.is_current(other)) == (True, False)


def test_unsaved_briefings_do_not_pile_up(project, edition, brief, monkeypatch):
    monkeypatch.setattr(briefings, "UNSAVED_KEPT", 2)
    monkeypatch.setattr(briefings, "UNSAVED_EDITIONS_KEPT", 1)
    brief("Kept", words=9)
    for words in (10, 20, 30, 30):
        brief(words=words)
    assert sorted(each.recipe.words for each in Edition.objects.all()) == [9, 20, 30]


def test_reading_an_edition_takes_the_same_queries_however_long_it_is(
    project, api, viewer, brief, django_assert_max_num_queries
):
    ingest.store(project, story.records(90))
    edition, client = brief(view="classes", words=300).edition, api(viewer)
    with django_assert_max_num_queries(14):
        assert len(client.get(url("edition", edition.pk)).data["posts"]) > 30
