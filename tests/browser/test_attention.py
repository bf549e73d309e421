"""Working in the attention review."""

import pytest
from playwright.sync_api import expect

from annotation import ingest
from annotation.records import Answer, Record
from tests.browser.words import drag, painted
from tests.frontend import keyword_model

TEXT = "🌊🌊 Orlo bridge collapsed today"


@pytest.fixture
def page(visit, manager, project, monkeypatch):
    """The review, with two versions. Its first post has a poor rationale."""
    keyword_model.labelled_and_trained(project, monkeypatch)
    ingest.store(
        project, [Record("x", TEXT, split="train", answers=[Answer(["damage"], [(3, 7)])])]
    )
    keyword_model.train(project)
    return visit(manager, "attention")


@pytest.fixture
def post(page):
    return page.locator(".reading").first


def test_clicking_words_hides_them_and_moves_the_prediction(post, page, accessible):
    post.locator(".probe").get_by_text("bridge").click()
    expect(post.locator(".moves li").first).to_contain_text("78% → 32%")
    expect(post.get_by_text("Changed its answer")).to_be_visible()
    accessible(page)
    post.locator(".probe").get_by_text("bridge").click()
    expect(post.get_by_text("Changed its answer")).to_be_hidden()


def test_words_are_hidden_by_keyboard_too(post, page):
    post.get_by_role("button", name="Probe").press("Enter")
    expect(post.get_by_role("button", name="Hide its rationale")).to_be_focused()
    word = post.get_by_role("checkbox", name="bridge")
    word.press("Space")
    expect(post.get_by_text("Changed its answer")).to_be_visible()
    expect(word).to_be_focused()
    post.get_by_role("button", name="Show all").press("Enter")
    expect(word).not_to_be_checked()


def test_another_version_reads_the_same_hidden_words(post):
    post.get_by_role("button", name="Probe").click()
    post.get_by_role("button", name="Hide its rationale").click()
    expect(post.get_by_text("Changed its answer")).to_be_visible()
    post.get_by_label("Compare with another version").select_option(label="FAC-BERT v1")
    expect(post.locator(".other s")).to_have_text(["bridge", "collapsed"])


def test_a_rationale_is_corrected_in_place(post, page, project, accessible):
    post.get_by_role("button", name="Correct").click()
    expect(post.locator(".marking")).to_be_focused()
    accessible(page)
    page.keyboard.press("x")
    drag(page, "bridge", "collapsed")
    page.keyboard.press("Enter")
    expect(post.get_by_text("100% the same words")).to_be_visible()
    ruling = project.annotations.get(ruling=True)
    assert (ruling.post.external_id, ruling.spans) == ("x", [[8, 24]])
    assert ruling.wording.label.rationale == (2, 3)


def test_a_correction_survives_a_dropped_connection(post, page, project, expect_errors):
    expect_errors("ERR_INTERNET_DISCONNECTED")
    post.get_by_role("button", name="Correct").click()
    post.get_by_role("button", name="Take the model’s words").click()
    page.context.set_offline(True)
    post.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Not saved")).to_be_visible()
    assert painted(page) == ["bridge", "collapsed"]
    page.context.set_offline(False)
    post.get_by_role("button", name="Save").click()
    expect(post.get_by_text("100% the same words")).to_be_visible()


def test_a_filter_changes_the_list_and_the_address(page):
    page.get_by_label("Show", exact=True).select_option("other-rationale")
    expect(page.locator(".reading")).to_have_count(1)
    page.reload()
    expect(page.locator(".reading")).to_have_count(1)


def test_a_typed_text_is_read_and_its_words_can_be_hidden(page):
    page.get_by_role("link", name="Try a text").click()
    page.get_by_label("Type or paste a post").fill("We need\nblankets")
    expect(page.locator("#tried .side-head .chip")).to_have_text("Needs")
    page.get_by_role("button", name="Hide its rationale").click()
    expect(page.locator("#tried .side-head .chip")).to_have_text("Irrelevant")
