from playwright.sync_api import expect

from annotation.records import Record
from monitoring.tracking import service
from tests.monitoring.tracking import streams


def test_a_manager_starts_tracking_finds_a_miss_and_rescues_it(project, manager, visit, accessible):
    page = visit(manager, "tracking")
    page.get_by_role("link", name="Start tracking").click()
    page.get_by_label("Paste posts").fill("\n".join(streams.seeds()))
    accessible(page)
    page.get_by_role("button", name="Start tracking").click()
    expect(page.locator(".leading-terms")).to_contain_text("orlo")

    with service.sifting(project, [*streams.records(5), Record("a", "Lannet school roof fell")]):
        pass
    page.get_by_label("Words").fill("lannet")
    page.get_by_role("button", name="Find").click()
    expect(page.locator(".miss")).to_have_count(1)
    page.get_by_role("button", name="Rescue").click()
    expect(page.get_by_role("link", name="Rescued")).to_be_focused()
    accessible(page)
    assert project.posts.get().external_id == "a"
