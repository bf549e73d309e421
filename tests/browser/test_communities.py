from playwright.sync_api import expect

from monitoring.communities import countries
from tests.monitoring.communities import planted


def test_a_manager_finds_the_communities_and_names_one(
    project, manager, visit, work, accessible, monkeypatch
):
    monkeypatch.setattr(countries.Atlas, "country", lambda self, location: "CL")
    planted.store(project)
    page = visit(manager, "communities", phone=True)

    page.get_by_role("button", name="Find communities").click()
    expect(page.locator(".job")).to_be_visible()
    work("communities")
    page.reload()
    page.get_by_label("Name of community 2", exact=True).fill("The coast")
    page.keyboard.press("Enter")

    expect(page.get_by_role("row", name="The coast")).to_contain_text("30")
    assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
    accessible(page)
