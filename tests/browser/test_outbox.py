"""Nothing that a person did on the annotation screen is lost, or saved twice."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation import accounts, classes
from annotation.models import Annotation, Member, Role
from tests.browser.desk import come_back_to, press, queued, saved, shows
from tests.browser.words import drag, painted

POSTS = ["Bridge collapsed near Beira", "Road washed away", "Roof torn off", "Lines are down"]


@pytest.fixture
def page(project, first, visit, expect_errors):
    expect_errors("Failed to load resource")
    queued(project, *POSTS)
    page = visit(first, "annotate")
    shows(page, POSTS[0])
    return page


def test_work_goes_on_offline_and_is_saved_when_the_network_returns(page):
    page.context.set_offline(True)
    press(page, "1", "Enter", "2", "Enter", "3", "Enter")
    expect(page.get_by_text("Tocsin can’t be reached")).to_be_visible()
    expect(page.get_by_role("heading", name="No more posts for now")).to_be_visible()
    expect(page.locator("#outbox")).to_have_text("3 not saved yet")
    page.context.set_offline(False)
    assert [names for _, names, _ in saved(page)] == [["damage"], ["needs"], ["irrelevant"]]
    shows(page, POSTS[3])


def test_unsent_answers_outlast_the_tab(page):
    page.route("**/annotations/", lambda route: route.abort())
    drag(page, "Bridge", "collapsed")
    press(page, "1", "Enter")
    expect(page.locator("#outbox")).to_have_text("1 not saved yet")
    url, later = page.url, page.context.new_page()
    page.close()
    later.goto(url)
    shows(later, POSTS[1])
    assert saved(later) == [(POSTS[0], ["damage"], [[0, 16]])]


def test_a_save_whose_reply_was_lost_is_sent_again_with_its_key(page):
    keys = []

    def lose_first_reply(route):
        keys.append(route.request.post_data_json["key"])
        response = route.fetch()
        route.fulfill(response=response) if keys[1:] else route.fulfill(status=502)

    page.route("**/annotations/", lose_first_reply)
    press(page, "1", "Enter")
    assert len(saved(page)) == 1
    assert keys == [Annotation.objects.get().key.hex] * 2


def test_an_expired_login_keeps_the_answer_until_the_person_signs_in_again(page, first):
    first.user.set_password("a long phrase")
    first.user.save()  # which ends their session
    press(page, "1", "Enter")
    page.get_by_role("link", name="sign in again").click()
    page.locator("[name=username]").fill("first")
    page.locator("[name=password]").fill("a long phrase")
    press(page, "Enter")
    shows(page, POSTS[1])
    assert saved(page) == [(POSTS[0], ["damage"], None)]


def test_answers_wait_while_someone_else_is_signed_in_on_the_same_browser(page, first, second):
    Session.objects.all().delete()
    press(page, "1", "Enter")
    other = page.context.new_page()
    other.goto(accounts.sign_in_link(second.user, ""))
    with page.expect_response("**/annotate/"):
        come_back_to(page)
    expect(page.get_by_text("You have been signed out")).to_be_visible()
    other.goto(accounts.sign_in_link(first.user, ""))
    assert len(saved(page)) == 1
    assert Annotation.objects.get().annotator == first.user


def test_answers_wait_while_the_person_lacks_the_role(page, first):
    Member.objects.filter(pk=first.pk).update(role=Role.VIEWER)
    press(page, "1", "Enter")
    expect(page.get_by_text("You can no longer annotate")).to_be_visible()
    Member.objects.filter(pk=first.pk).update(role=Role.ANNOTATOR)
    assert len(saved(page)) == 1


def test_a_refused_save_comes_back_with_its_cause_and_its_marks(page, project):
    classes.change(project.classes.get(name="needs"), retired=True)
    drag(page, "Bridge", "collapsed")
    press(page, "2", "Enter")
    expect(page.locator("#note")).to_contain_text("comes back next. The class “needs” has been")
    shows(page, POSTS[1])
    press(page, "1", "Enter")
    page.reload()
    shows(page, POSTS[0])
    expect(page.locator("#note")).to_contain_text("This post was not saved.")
    assert painted(page) == ["Bridge", "collapsed"]
    press(page, "1", "Enter")
    assert saved(page) == [(POSTS[0], ["damage"], [[0, 16]]), (POSTS[1], ["damage"], None)]


def test_answers_go_out_even_if_the_page_around_them_fails_to_load(page):
    page.route("**/annotate/", lambda route: route.fulfill(status=500))
    with page.expect_response("**/annotate/"):
        come_back_to(page)
    press(page, "1", "Enter")
    assert len(saved(page)) == 1


def test_two_tabs_make_one_annotation(page):
    other = page.context.new_page()
    other.goto(page.url)
    shows(other, POSTS[0])
    press(page, "1", "Enter")
    saved(page)
    come_back_to(other)
    expect(other.locator("#note")).to_contain_text("answered in another tab")
    shows(other, POSTS[0])
    press(other, "1", "Enter")
    assert len(saved(other)) == Annotation.objects.count() == 1
