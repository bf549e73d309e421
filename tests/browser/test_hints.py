from playwright.sync_api import expect

from annotation import hints
from tests.browser.desk import come_back_to, press, queued, read_then_press, saved, shows

ANSWERS = ["Eyewitness", "Media", "Government"]
CHOSEN = "#hints [aria-pressed=true]"


def given(project, page):
    saved(page)
    return [each.hint for each in project.annotations.filter(current=True).order_by("post")]


def test_a_hint_is_one_optional_key_and_outlasts_undo_and_being_offline(
    project, first, visit, expect_errors
):
    expect_errors("ERR_INTERNET_DISCONNECTED")
    hints.ask(project, "Who is speaking?", ANSWERS)
    queued(project, "Bridge down", "Need water", "Roof gone")
    page = visit(first, "annotate")
    shows(page, "Bridge down")
    press(page, "1", "w", "q", "u", "Enter")
    shows(page, "Need water")
    expect(page.locator(CHOSEN)).to_have_count(0)
    press(page, "u")
    expect(page.locator(CHOSEN)).to_contain_text("Media")
    read_then_press(page, "Enter")
    assert given(project, page) == ["Media"]

    page.context.set_offline(True)
    press(page, "2", "e", "Enter")
    shows(page, "Roof gone")
    press(page, "1", "Enter")
    expect(page.locator("#outbox")).to_have_text("2 not saved yet")
    page.context.set_offline(False)
    assert given(project, page) == ["Media", "Government", ""]

    hints.ask(project, "Who is speaking?", ["Media", "State"], {"Government": "State"})
    come_back_to(page)
    expect(page.locator("#hints")).to_contain_text("State")
    press(page, "b", "b", "1", "Enter")
    assert given(project, page) == ["Media", "State", ""]


def test_a_manager_sets_the_question_and_answers_it_with_a_tap(project, manager, visit, accessible):
    queued(project, "Bridge down")
    page = visit(manager, "hint", phone=True)
    page.get_by_label("Question", exact=True).fill("Who is speaking?")
    for number, answer in enumerate(ANSWERS, 1):
        page.get_by_label(f"Answer {number}").fill(answer)
    page.get_by_role("button", name="Save the question").tap()
    expect(page.get_by_text("The question is saved.")).to_be_visible()
    accessible(page)

    page.goto("/projects/flood/annotate/")
    page.get_by_role("button", name="Damage").tap()
    page.get_by_role("group", name="Who is speaking?").get_by_text("Eyewitness").tap()
    accessible(page)
    page.locator("[data-action=save]").tap()
    assert given(project, page) == ["Eyewitness"]
