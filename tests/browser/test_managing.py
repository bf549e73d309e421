"""The manager's pages in a browser."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from annotation import accounts
from jobs import service as jobs
from jobs.models import Job, Worker
from tests.frontend import findings, keyword_model

PAGES = [
    "home",
    "mistakes",
    "model",
    "versions",
    "train",
    "attention",
    "phrases",
    "try",
    "settings",
    "classes",
]


@pytest.fixture
def live(project, monkeypatch):
    keyword_model.labelled_and_trained(project, monkeypatch)
    findings.note(project)
    return keyword_model.train(project)


@pytest.mark.parametrize("where", [*PAGES, "/", "/new/", "/account/"])
def test_a_page_is_accessible_and_fits_a_phone(visit, accessible, manager, live, where):
    page = visit(manager, where)
    accessible(page)
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_from_a_link_to_a_new_project_with_its_own_classes(visit, accessible, manager):
    page = visit(None, "/")
    accessible(page)
    page.goto(accounts.sign_in_link(manager.user, ""))
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name", exact=True).fill("Quake")
    expect(page.get_by_label("Your classes")).to_be_hidden()
    page.get_by_label("My own classes").check()
    page.get_by_label("Your classes").fill("Trapped\nOther")
    page.get_by_role("button", name="Create it").click()
    page.wait_for_url("**/projects/quake/files/")


def test_on_a_phone_the_menu_opens_on_request(visit, manager):
    page = visit(manager, "home", phone=True)
    settings = page.get_by_role("link", name="Settings")
    expect(settings).to_be_hidden()
    page.get_by_role("button", name="Menu").tap()
    page.locator("summary", has_text="Manage").tap()
    settings.tap()
    expect(page.get_by_role("heading", name="Settings")).to_be_visible()


@pytest.mark.parametrize("where", ["home", "model", "settings"])
def test_the_navigation_fits_a_small_laptop_and_shows_the_page(visit, manager, where):
    page = visit(manager, where, viewport={"width": 1366, "height": 680})
    expect(page.locator("#menu [aria-current]")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Sign out")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("where", "field"), [("posts", "State"), ("briefings", "Until"), ("attention", "Order")]
)
def test_filters_are_folded_on_a_phone_only(visit, manager, live, where, field):
    expect(visit(manager, where).get_by_label(field)).to_be_visible()
    page = visit(manager, where, phone=True)
    expect(page.get_by_label(field)).to_be_hidden()
    page.locator(".sieve > summary").tap()
    expect(page.get_by_label(field)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_actions_on_posts_come_up_once_one_is_ticked(visit, accessible, manager, live):
    page = visit(manager, "posts", phone=True)
    send = page.get_by_role("button", name="Send to the queue")
    expect(send).to_be_hidden()
    page.get_by_label("Tick post").first.check()
    expect(send).to_be_in_viewport()
    accessible(page)
    send.tap()
    expect(page.get_by_text("1 distinct text sent to the head of the queue.")).to_be_visible()


def test_a_training_is_followed_and_cancelled_from_the_home_page(visit, manager, project, live):
    Worker.objects.bulk_create(
        Worker(queue=queue, heartbeat_at=timezone.now()) for queue in jobs.queues()
    )
    page = visit(manager, "home")
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    job = Job.objects.filter(kind="train")
    job.update(state="running", stage="Epoch 2 of 4", progress=0.5, started_at=timezone.now())
    expect(page.get_by_text("Epoch 2 of 4")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Stopping…")).to_be_visible()
    job.update(state="cancelled")
    expect(page.get_by_role("button", name="Retrain")).to_be_enabled()


def test_a_class_moves_by_keyboard_and_keeps_the_focus(visit, manager):
    page = visit(manager, "classes")
    page.get_by_label("Move Irrelevant up").press("Enter")
    expect(page.locator("#classes .chip")).to_have_text(["Damage", "Irrelevant", "Needs"])
    expect(page.get_by_label("Move Irrelevant up")).to_be_focused()


def test_deleting_a_version_asks_first(visit, manager, project, live):
    page = visit(manager, "versions")
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("button", name="Delete").click()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Files deleted")).to_be_visible()


def test_a_likely_mistake_is_changed_in_one_click(visit, manager, project, live):
    page = visit(manager, "mistakes")
    page.get_by_role("button", name="Change to Needs").click()
    expect(page.get_by_role("button", name="Changed Needs")).to_be_focused()
    assert project.annotations.get(ruling=True).classes == (project.classes.get(name="needs").pk,)
