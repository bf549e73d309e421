from playwright.sync_api import expect

from annotation import ingest
from tests import story


def test_a_coordinator_reads_judges_corrects_saves_and_exports(
    project, manager, visit, work, accessible
):
    ingest.store(project, story.records(12))
    page = visit(manager, "briefings")
    expect(page.get_by_text("no worker is running")).to_be_visible()
    work("brief")
    lines = page.locator(".line")
    expect(lines).to_have_count(8)
    accessible(page)

    def change(ward, button):
        line = lines.filter(has_text=f"ward {ward}")
        line.get_by_text("Change").click()
        line.get_by_role("button", name=button).click()

    change(0, "Verified")
    expect(lines.filter(has_text="ward 0").locator(".badge")).to_have_text("Verified")
    change(3, "False")
    expect(lines).to_have_count(7)

    line = lines.filter(has_text="ward 6")
    line.get_by_text("Change").click()
    accessible(page)
    line.get_by_label("Its class").select_option("needs")
    line.get_by_role("button", name="Save as its label").click()
    expect(line.locator(".chip")).to_have_text("Needs")

    page.locator("summary", has_text="Save").click()
    page.get_by_label("Name").fill("Morning")
    page.get_by_role("button", name="Save this briefing").click()
    expect(page.get_by_role("heading", name="Morning")).to_be_visible()
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Markdown").click()
    document = download.value.path().read_text(encoding="utf-8")
    assert ("VERIFIED" in document, "ward 3" in document) == (True, False)
    page.get_by_role("button", name="Print").click()
    expect(page.get_by_role("heading", name="Flood: Morning")).to_be_visible()
    accessible(page)
