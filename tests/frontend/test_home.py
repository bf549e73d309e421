"""A project at a glance."""

from django.utils import timezone

from annotation import flags, ingest
from frontend.job_titles import JOB_TITLES
from frontend.views import home
from jobs import service as jobs
from jobs.models import Job, Worker
from monitoring.triage import candidates, feed
from tests import story
from tests.frontend import findings
from tests.monitoring.triage import desk

HOME = "/projects/flood/"


def step(browse, member):
    return browse(member).get(HOME).context["step"]


def workers_run():
    Worker.objects.bulk_create(
        Worker(queue=queue, heartbeat_at=timezone.now()) for queue in jobs.queues()
    )


def test_an_empty_project_asks_its_manager_for_posts(browse, manager, first):
    assert step(browse, manager).route == "files"
    assert step(browse, first).heading == "Nothing to do yet"


def test_the_next_step_follows_the_project_and_the_role(browse, project, manager, first, viewer):
    ingest.store(project, story.records(10, labelled=False))
    assert step(browse, first).route == "annotate"
    ingest.store(project, story.records(60, first=10))
    assert step(browse, manager).route == "train"
    assert step(browse, viewer).route == "briefings"
    jobs.request("train", project.pk)
    assert step(browse, manager).route == "annotate"
    flags.add(first, project.posts.first())
    assert step(browse, manager).route == "review"
    assert step(browse, first).route == "annotate"


def test_it_shows_the_budget_and_a_score_that_admits_to_being_rough(browse, viewer, live):
    page = browse(viewer).get(HOME).text
    assert "More than the budget of 21" in page
    assert "FAC-BERT v1" in page
    assert "on 12 held-out posts" in page
    assert "Rough" in page
    assert "Retrain" not in page


def test_it_says_when_no_worker_runs(browse, first):
    assert "No worker is running" in browse(first).get(HOME).text
    workers_run()
    assert "Workers running" in browse(first).get(HOME).text


def test_it_stops_polling_when_nothing_is_under_way(browse, first, live):
    workers_run()
    assert browse(first).get(HOME).text.count("hx-get") == 2
    Job.objects.update(state="done")
    assert "hx-get" not in browse(first).get(HOME).text


def test_a_failure_shows_until_the_same_work_succeeds(browse, manager, project):
    ended = {"kind": "score", "project_id": project.pk, "finished_at": timezone.now()}
    Job.objects.create(state="failed", error="The disk is full.", **ended)
    assert "The disk is full." in browse(manager).get(HOME).text
    Job.objects.create(state="done", **ended)
    assert "The disk is full." not in browse(manager).get(HOME).text


def test_it_says_how_many_posts_the_live_model_has_yet_to_read(browse, first, project, live):
    story.add(project, "one more", "and another")
    assert "has 2 of 50 distinct posts left to read" in browse(first).get(HOME).text


def test_a_large_project_s_chart_follows_the_page(browse, first, live, monkeypatch):
    chart = 'aria-label="Posts per hour, stacked by class'
    assert chart in browse(first).get(HOME).text
    monkeypatch.setattr(home, "MOST_CHARTED_AT_ONCE", 10)
    page = browse(first).get(HOME).text
    assert chart not in page
    assert f'hx-get="{HOME}volume/"' in page
    assert chart in browse(first).get(f"{HOME}volume/").text


def test_a_flat_curve_sends_people_on_to_the_briefing(browse, first, project, live):
    findings.note(project, "flat")
    page = browse(first).get(HOME)
    assert page.context["step"].route == "briefings"
    assert "The curve has spoken." in page.text
    assert "30 labels: 80%" in page.text


def test_the_chart_says_how_many_posts_it_leaves_out(browse, first, project, live):
    story.add(project, "no time", "nor here")
    assert "The chart leaves out 2 with no time" in browse(first).get(HOME).text


def test_every_kind_of_work_has_a_title(settings):
    assert JOB_TITLES.keys() == settings.JOBS.keys()


def test_it_counts_the_alerts_that_nobody_has_taken(browse, first, project, monkeypatch):
    story.add(project, "nothing is actionable yet")
    assert "Open alerts" not in browse(first).get(HOME).text
    desk.prepare(project)
    for text, priority in {"trapped": 0.99, "drowning": 0.98, "windy": 0.3}.items():
        desk.arrive(project, text, priority)
    assert browse(first).get(HOME).context["alerts"] == feed.Alerts(2, False)
    browse(first).post(f"{HOME}triage/act/", {"post": "trapped", "action": "take"})
    page = browse(first).get(HOME).text
    assert "<b>1</b>" in page
    assert f'href="{HOME}triage/?least=alert"' in page

    monkeypatch.setattr(home, "MOST_CHARTED_AT_ONCE", 1)
    assert f'hx-get="{HOME}alerts/" hx-trigger="load"' in browse(first).get(HOME).text
    monkeypatch.setattr(candidates, "POOL", 1)
    late = browse(first).get(f"{HOME}alerts/").text
    assert "1 <small>or more" in late
    assert "hx-get" not in late


def test_a_poll_reloads_the_page_once_a_training_has_begun(browse, first, project):
    story.add(project, "Bridge collapsed")
    client = browse(first)
    seen = {"stage": client.get(HOME).context["stage"]}
    polls = [f"{HOME}work/", f"{HOME}sources/live/"]
    assert not any("HX-Trigger" in client.get(each, seen).headers for each in polls)
    jobs.request("train", project.pk)
    assert all("page-outdated" in client.get(each, seen)["HX-Trigger"] for each in polls)
