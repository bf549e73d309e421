"""What a page fetches by itself never costs the reader an open menu or typed text."""

import pytest
from playwright.sync_api import expect

from annotation import ingest
from jobs import service as jobs
from jobs.models import Job
from tests import story
from tests.monitoring.communities import planted


@pytest.fixture
def waiting(project, manager, visit, work):
    """A briefing of 12 posts, with the next edition asked for."""
    records = list(story.records(15))
    ingest.store(project, records[:12])
    page = visit(manager, "briefings")
    work("brief")
    expect(page.locator(".line")).to_have_count(8)
    ingest.store(project, records[12:])
    page.reload()
    return page


def start_saving(page, work):
    page.locator("summary", has_text="Save").click()
    page.get_by_label("Name").fill("Even")
    with page.expect_response("**/body/"):
        work("brief")
    page.wait_for_function("() => !document.querySelector('.htmx-request')")


def test_a_name_is_typed_and_saved_while_the_next_edition_arrives(waiting, work):
    start_saving(waiting, work)
    waiting.keyboard.type("ing")
    waiting.get_by_role("button", name="Save this briefing").click()
    expect(waiting.get_by_role("heading", name="Evening")).to_be_visible()
    expect(waiting.locator(".line")).to_have_count(8)


def test_the_next_edition_comes_once_the_menu_is_closed_and_the_name_stays(waiting, work):
    start_saving(waiting, work)
    waiting.keyboard.press("Escape")
    expect(waiting.locator(".line")).to_have_count(10)
    expect(waiting.get_by_label("Name")).to_have_value("Even")


def test_a_finished_job_reloads_the_page_only_when_nothing_typed_would_go(project, manager, visit):
    planted.store(project)
    job = jobs.request("communities", project.pk)
    page = visit(manager, "communities")
    page.get_by_label("Language").fill("en")
    Job.objects.filter(pk=job.pk).update(state="done")
    news = page.get_by_text("This page has news")
    expect(news).to_be_visible()
    expect(page.get_by_label("Language")).to_have_value("en")
    with page.expect_event("load"):
        page.get_by_label("Language").clear()
    expect(news).to_be_hidden()


def test_an_opened_menu_comes_into_view(waiting):
    waiting.set_viewport_size({"width": 1280, "height": 620})
    waiting.get_by_text("Change").first.click()
    expect(waiting.locator(".menu[open] > .card")).to_be_in_viewport(ratio=1)
