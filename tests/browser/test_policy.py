"""The content security policy, as a browser enforces it."""

from playwright.sync_api import expect


def test_markup_that_slipped_into_a_page_runs_nothing(manager, visit, expect_errors):
    expect_errors("Content Security Policy")
    page = visit(manager, "home")
    slipped = '<p id="slipped" style="display: none" onclick="this.remove()">Press</p>'
    page.locator("main").evaluate("(main, html) => main.innerHTML = html", slipped)
    page.locator("#slipped").click()
    expect(page.locator("#slipped")).to_be_visible()


def test_the_api_page_sends_a_request_that_writes(manager, visit):
    page = visit(manager, "/api/")
    operation = page.locator(".opblock-post", has=page.locator("[data-path='/api/projects/']"))
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.locator("textarea").fill('{"name": "Storm"}')
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text('"storm"')
