from dataclasses import asdict

import pytest
from django.urls import reverse

from annotation import ingest
from frontend import editions
from jobs import runner
from jobs.models import Job
from summarization import briefings, recipes
from summarization.models import Edition, SubEvent
from tests import story

HTMX = {"HX-Request": "true"}


def url(name, *route):
    return reverse(name, args=["flood", *route])


@pytest.fixture
def read(project, browse, reviewer, work):
    """`read(view=...)` opens the page, lets the job run, and opens it again."""
    ingest.store(project, story.records(12))

    def open_twice(who=reviewer, **query):
        assert "no worker is running" in browse(who).get(url("briefings"), query).text
        work("brief")
        return browse(who).get(url("briefings"), query)

    return open_twice


def test_each_class_has_its_briefing_and_each_line_leads_to_its_post(read, viewer):
    page = read(viewer).text
    assert page.count('<section class="card flush chapter') == 2
    assert f"{url('post')}?id=p0" in page
    assert "<mark>" in page
    assert "They are unverified" in page
    assert "Remove" not in page
    assert not Job.objects.filter(kind="brief", state="queued").exists()


def test_a_project_with_no_labels_opens_on_the_timeline(project, browse, viewer, work):
    ingest.store(project, story.records(6, labelled=False))
    browse(viewer).get(url("briefings"))
    work("brief")
    assert "1 Mar 2026, 00:00 to 00:05" in browse(viewer).get(url("briefings")).text


def test_the_form_sets_the_window_the_limit_and_the_weights(project, read):
    needs, irrelevant = (project.classes.get(name=name).pk for name in ("needs", "irrelevant"))
    query = {"view": "overall", "words": 25, "since": "2026-03-01T03:00", "until": "2026-03-01"}
    page = read(**query, **{f"weight-{needs}": 0, f"weight-{irrelevant}": 1})
    [chapter] = page.context["reading"].chapters
    assert chapter.words <= 25
    assert chapter.section.posts == 6
    assert 'value="2026-03-02T00:00"' in page.text


@pytest.mark.parametrize("query", [{"words": "0"}, {"since": "noon"}, {"view": "<b>"}])
def test_a_bad_form_is_explained_above_its_fields(browse, viewer, query):
    page = browse(viewer).get(url("briefings"), query)
    assert (page.status_code, page.text.count('class="notice bad"')) == (400, 1)
    assert "<b><" not in page.text


def test_impossible_minimums_are_explained(project, browse, viewer, read):
    page = browse(viewer).get(url("briefings"), {"view": "overall", "words": 9, "minimum": 2})
    runner.run(page.context["job"].pk)
    assert (
        "Allow more words"
        in browse(viewer).get(url("briefing-body", page.context["briefing"].pk)).text
    )


def test_a_false_line_goes_at_once_and_can_be_restored(read, browse, reviewer, first):
    address = f"{url('briefing-mark')}?edition={read().context['edition'].pk}"
    assert browse(first).post(address, {"post": "p0", "truth": "false"}).status_code == 403
    client = browse(reviewer)
    assert "?id=p0" not in client.post(address, {"post": "p0", "truth": "false"}, headers=HTMX).text
    assert "?id=p0" in client.get(url("briefings-saved")).text
    client.post(url("briefing-mark"), {"post": "p0", "truth": "", "placement": ""})
    assert "?id=p0" in read().text


def test_saving_scheduling_refreshing_and_deleting(project, read, browse, reviewer, work):
    client, edition = browse(reviewer), read().context["edition"]
    page = client.post(url("briefing-save", edition.pk), {"name": "<Morning>"}, follow=True)
    assert "&lt;Morning&gt;" in page.text
    address = page.request["PATH_INFO"]
    client.post(address, {"name": "Noon", "every_minutes": 60, "after_training": 1})
    assert "Every hour, and after each retraining" in client.get(url("briefings-saved")).text
    client.post(address, {"action": "refresh"})
    work("brief")
    assert client.get(address).context["edition"] != edition
    assert client.get(address, {"edition": edition.pk}).context["edition"] == edition
    client.post(address, {"action": "delete"})
    assert not Edition.objects.exists()


def test_posts_stay_text_and_the_printed_page_is_masked(project, browse, viewer, work):
    story.add(project, 'Ring @ana on 0917 555 0123 <script>alert(1)</script> http://a.b/"><i>')
    client = browse(viewer)
    client.get(url("briefings"), {"view": "overall"})
    work("brief")
    address = url("briefing-document", Edition.objects.get().pk)
    pages = [client.get(url("briefings"), {"view": "overall"}).text, client.get(address).text]
    assert all("&lt;script&gt;" in page and "<i>" not in page for page in pages)
    assert "Ring @user on [phone]" in pages[1]
    assert "Ring @ana" in client.get(address, {"personal": 1}).text
    assert b"@user" in client.get(address, {"format": "markdown"}, follow=True).content


def test_a_sub_event_opens_its_posts(project, read, browse, viewer):
    section = read().context["edition"].sections.first()
    post_ids = [project.posts.get(external_id="p0").pk]
    found = SubEvent.objects.create(
        section=section, name="bridge down", weight=1, posts=3, trend=[1, 2], post_ids=post_ids
    )
    assert "?id=p0" in browse(viewer).get(url("briefing-sub-event", found.pk)).text
    [post] = browse(viewer).get(url("api:sub-event-posts", found.pk)).json()
    assert post["id"] == "p0"


def test_a_draft_leads_back_to_the_very_briefing_that_it_is_of(read, browse, reviewer, project):
    weight = f"weight-{project.classes.get(name='needs').pk}"
    asked = {"words": 80, "since": "2026-03-01T02:00", "only_new": 1, weight: "2.5"}
    edition = read(view="overall", label=["needs", "damage"], **asked).context["edition"]
    client = browse(reviewer)
    back = client.get(url("draft", edition.pk)).context["briefing_url"]
    assert client.get(back).context["briefing"] == edition.briefing


def test_a_question_s_briefing_is_headed_by_its_name(project):
    recipe = recipes.make(project, question="missing-people")
    edition = Edition(briefing=briefings.unsaved(project, recipe), recipe_fields=asdict(recipe))
    assert editions.heading(edition) == "Missing people · The whole event (UTC)"
