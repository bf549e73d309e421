from playwright.sync_api import expect

from annotation import team
from tests import provider, story


def test_a_volunteer_joins_and_comes_back_through_the_provider(
    project, settings, visit, accessible
):
    story.add(project, "Bridge collapsed")
    with provider.trusted_by(settings):
        page = visit(None, team.invite(project, "annotator", 1, "")[1])
        page.get_by_role("button", name="Join with Relief ID").click()
        expect(page.locator("#post")).to_have_text("Bridge collapsed")

        page = visit(None, "/account/")
        accessible(page)
        page.get_by_role("button", name="Sign in with Relief ID").click()
        expect(page.locator("main")).to_contain_text("Your account there signs you in here")
