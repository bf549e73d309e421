"""Inviting, reviewing and searching, as a manager does."""

import pytest
from playwright.sync_api import expect

from annotation import flags, saving
from tests import story
from tests.browser.words import drag


@pytest.fixture
def disputed(project, first, second):
    [post] = story.add(project, "🌊 Bridge collapsed, we need a boat")
    damage, needs, _ = project.active_classes()
    saving.save(first, post, [damage], [[2, 18]])
    saving.save(second, post, [needs])
    flags.add(second, post, "Which one wins?")
    return post


def test_a_volunteer_joins_from_a_phone_by_the_managers_link(project, manager, visit, accessible):
    story.add(project, "Bridge collapsed")
    page = visit(manager, "team")
    page.get_by_role("button", name="Make a link and QR code").click()
    expect(page.get_by_role("img", name="The link as a QR code")).to_be_visible()
    accessible(page)

    phone = visit(
        None, "/join/" + page.locator("#link").inner_text().split("/join/")[1], phone=True
    )
    accessible(phone)
    phone.get_by_label("Your name").fill("nia")
    for field in phone.locator("[type=password]").all():
        field.fill("river bank 7")
    phone.get_by_role("button", name="Join").tap()
    expect(phone.locator("#post")).to_have_text("Bridge collapsed")


def test_a_reviewer_settles_by_picking_an_opinion(disputed, project, manager, visit, accessible):
    page = visit(manager, "review")
    expect(page.locator("main")).to_contain_text("Which one wins?")
    accessible(page)
    page.get_by_role("button", name="This one is right").first.click()
    expect(page.get_by_role("heading", name="Nothing to settle")).to_be_visible()
    label = project.labels.get()
    assert (label.classes, label.rationale) == ((project.classes.first().pk,), (1, 2))


def test_a_reviewer_settles_with_their_own_words(disputed, project, manager, visit):
    page = visit(manager, "review")
    page.locator("#answer-words").scroll_into_view_if_needed()
    drag(page, "need", "boat")
    page.get_by_role("button", name="Save as the ruling").click()
    expect(page.get_by_role("heading", name="Nothing to settle")).to_be_visible()
    assert project.annotations.get(ruling=True).spans == [[23, 34]]


def test_a_manager_leaves_someone_out_of_training(disputed, project, manager, visit, accessible):
    page = visit(manager, "team")
    page.get_by_role("button", name="More for second").click()
    page.get_by_role("button", name="Leave their labels out of training").click()
    expect(page.get_by_role("row", name="second")).to_contain_text("Not trained on")
    accessible(page)
    assert not project.labels.get().disputed


@pytest.mark.parametrize("path", ["posts/", "posts/one/?id=t0", "review/agreement/"])
def test_the_pages_of_posts_are_accessible_and_fit_a_phone(
    disputed, manager, visit, accessible, path
):
    page = visit(manager, f"/projects/flood/{path}", phone=True)
    accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
