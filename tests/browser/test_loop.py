"""The whole loop as a new user goes through it, against `tocsin serve` and its real workers."""

from playwright.sync_api import expect

from tests import story
from tests.browser.desk import press
from tests.browser.words import drag
from tests.installation import Installation
from tests.services import until

WORKER_PATIENCE = 180_000  # milliseconds


def go(page, name):
    page.get_by_role("navigation", name="Pages").get_by_role("link", name=name, exact=True).click()


def test_from_the_sign_in_link_to_a_briefing(browser, tmp_path, encoder):
    here = Installation(tmp_path, TOCSIN_ENCODERS=encoder)
    posts = story.records(60) + story.records(60, labelled=False, first=60)
    with here.serving() as server, browser.new_context() as context:
        page = context.new_page()
        page.goto(server.link)

        page.get_by_role("link", name="Create a project").click()
        page.get_by_label("Name").fill("Flood")
        page.get_by_label("My own classes").check()
        page.get_by_label("Your classes").fill("\n".join(story.PHRASES))
        page.get_by_role("button", name="Create it").click()
        go(page, "Settings")
        page.locator("[name=encoder]").select_option(encoder)
        page.locator("[name=retrain_every]").fill("0")
        page.get_by_role("button", name="Save the settings").click()

        go(page, "Files")
        page.locator("#file").set_input_files(here.file("posts.jsonl", posts))
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_text("Imported", exact=True)).to_be_visible(timeout=WORKER_PATIENCE)

        go(page, "Annotate")
        expect(page.locator("#post")).to_contain_text("ward")
        number = page.locator("#post").inner_text().split()[-1]
        press(page, str(int(number) % 3 + 1))
        drag(page, "ward", number)
        press(page, "Enter")
        expect(page.locator("#side")).to_contain_text("1 labelled by you")
        expect(page.locator("#outbox")).to_have_text("All saved")

        go(page, "Model")
        page.get_by_role("button", name="Retrain").click()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        expect(page.get_by_text("from 61 labels")).to_be_visible(timeout=WORKER_PATIENCE)

        def suggested_by_the_new_model():
            go(page, "Annotate")
            expect(page.locator("#post")).to_be_visible()
            return "v1" in page.locator("#suggested-by").inner_text() or press(page, "s")

        until(suggested_by_the_new_model)

        go(page, "Attention")
        expect(page.locator("main .heat-6").last).to_be_visible()
        expect(page.locator(".people mark").first).to_be_visible()

        go(page, "Briefings")
        expect(page.locator(".line mark").first).to_be_visible(timeout=WORKER_PATIENCE)
        page.locator(".line-facts a").first.click()
        expect(page.get_by_role("heading", name="What the model reads")).to_be_visible()
