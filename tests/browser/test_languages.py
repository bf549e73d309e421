from playwright.sync_api import expect

from annotation import ingest
from tests import abroad, story


def test_an_annotator_chooses_a_language_and_gets_its_posts(project, first, visit, accessible):
    ingest.store(project, story.records(40, labelled=False) + abroad.records("ne", 3))
    page = visit(first, "annotate")
    page.get_by_role("link", name="Choose languages").click()
    page.get_by_role("checkbox", name="Nepali").check()
    accessible(page)
    page.get_by_role("button", name="Save the languages").click()
    expect(page.locator("#post")).to_have_attribute("lang", "ne")
