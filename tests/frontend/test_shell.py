"""The frame that all pages share: signing in, roles, navigation and error pages."""

from datetime import timedelta

from django.template.loader import render_to_string
from django.utils import timezone

from annotation import accounts
from frontend import navigation
from jobs import service as jobs
from jobs.models import Job

RETRAIN = "/projects/flood/model/retrain/"
HTMX = {"HX-Request": "true"}


def test_a_stranger_is_sent_to_sign_in_and_then_back(client, project):
    assert client.get("/projects/flood/").url == "/sign-in/?next=/projects/flood/"


def test_a_link_signs_in_once_and_a_head_request_leaves_it_unused(client, manager):
    link = accounts.sign_in_link(manager.user, "")
    assert client.head(link).status_code == 200
    assert "Flood" in client.get(link, follow=True).text
    client.post("/sign-out/")
    assert "has been used or has expired" in client.get(link, follow=True).text


def test_an_outsider_cannot_tell_a_project_from_none(browse, project, outsider):
    response = browse(outsider).get("/projects/flood/")
    assert response.status_code == 404
    assert "You are not in a project" in response.text


def test_the_page_for_a_crash_needs_no_request_or_database():
    assert "Something broke" in render_to_string("500.html")


def test_the_navigation_offers_each_role_only_what_it_may_open(viewer, first, reviewer, manager):
    offered = [
        {entry.route for entry in navigation.entries(member, "/")}
        for member in (viewer, first, reviewer, manager)
    ]
    assert offered[0] < offered[1] < offered[2] < offered[3]
    assert "annotate" in offered[1] - offered[0]
    assert "attention" in offered[2] - offered[1]
    assert "settings" in offered[3] - offered[2]


def test_every_page_in_the_navigation_opens_in_an_empty_project(browse, manager):
    client = browse(manager)
    for entry in navigation.entries(manager, "/"):
        page = client.get(entry.url)
        assert page.status_code == 200
        assert f'<a href="{entry.url}" aria-current="page">' in page.text


def test_a_problem_goes_back_to_the_page_as_a_message(browse, manager):
    here = "http://testserver/projects/flood/model/"
    response = browse(manager).post(RETRAIN, headers={"Referer": here}, follow=True)
    assert response.redirect_chain == [(here, 302)]
    assert "Too few labels to train" in response.text


def test_going_back_never_leaves_the_site(browse, manager):
    assert browse(manager).post(RETRAIN, headers={"Referer": "http://example.org/"}).url == "/"


def test_a_problem_reaches_htmx_as_a_message_too(browse, manager):
    response = browse(manager).post(RETRAIN, headers=HTMX)
    assert response["HX-Retarget"] == "#messages"
    assert "Too few labels to train" in response.text


def test_htmx_reloads_the_page_once_the_session_has_ended(client, project):
    assert client.get("/projects/flood/work/", headers=HTMX)["HX-Refresh"] == "true"


def test_a_job_is_polled_until_it_ends(browse, manager, project):
    job, client = jobs.request("train", project.pk), browse(manager)
    path = f"/projects/flood/jobs/{job.pk}/"
    assert "no worker is running" in client.get(path).text

    started = timezone.now() - timedelta(minutes=1)
    Job.objects.filter(pk=job.pk).update(state="running", progress=0.25, started_at=started)
    running = client.get(path).text
    assert "about 3 min left" in running
    assert "hx-trigger" in running

    Job.objects.filter(pk=job.pk).update(state="failed", error="No <disk>")
    ended = client.get(path)
    assert "No &lt;disk&gt;" in ended.text
    assert "hx-trigger" not in ended.text
    assert "job-finished" in ended["HX-Trigger"]
    assert "page-outdated" in client.get(f"{path}?reload")["HX-Trigger"]


def test_only_a_manager_cancels_a_job_and_only_their_project_s(browse, manager, first, project):
    ours, theirs = jobs.request("train", project.pk), jobs.request("train", project.pk + 1)
    assert browse(first).post(f"/projects/flood/jobs/{ours.pk}/").status_code == 403
    assert browse(manager).post(f"/projects/flood/jobs/{theirs.pk}/").status_code == 404
    assert "Cancelled" in browse(manager).post(f"/projects/flood/jobs/{ours.pk}/").text
