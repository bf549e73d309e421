from playwright.sync_api import expect

from annotation import queue
from monitoring.triage import handling
from tests import story
from tests.browser.desk import come_back_to, press, read_then_press, saved, shows
from tests.monitoring.triage.desk import arrive, prepare


def test_a_priority_is_given_by_key_and_the_feed_is_worked_without_moving(
    project, first, second, visit, accessible
):
    prepare(project)
    [post] = story.add(project, "Need water")
    suggestion = queue.Suggestion((project.classes.get(name="needs").pk,), priority="low")
    queue.refill(project, [queue.Pick(post.wording_id, "Hard to call.", False, suggestion)])
    page = visit(first, "annotate")
    shows(page, "Need water")
    expect(page.locator("#priorities .suggested")).to_contain_text("Low")
    press(page, "m", "c", "u")
    page.reload()
    expect(page.locator("#priorities [aria-pressed=true]")).to_contain_text("Medium")
    read_then_press(page, "Enter")
    assert saved(page) == [("Need water", ["needs"], None)]
    assert project.labels.get().priority == "medium"

    arrive(project, "Roof gone", 0.8)
    theirs = arrive(project, "Road cut", 0.6)
    page.goto("/projects/flood/triage/")
    texts, cards = page.locator(".post-text"), page.locator("article")
    handling.take(second, theirs)
    arrive(project, "Trapped", 0.95)
    come_back_to(page)
    expect(cards.nth(1)).to_have_attribute("data-others", "Taken by second")
    expect(texts).to_have_text(["Roof gone", "Road cut", "Need water"])
    accessible(page)

    press(page, "j", "t")
    expect(cards.first).to_contain_text("Taken by first")
    expect(cards.first).to_be_focused()
    page.wait_for_function("() => !document.querySelector('.htmx-settling')")
    press(page, "d", "Enter")
    expect(cards.first).to_contain_text("Dismissed by first: not urgent")
    page.get_by_role("button", name="Show 1 more, with 1 alert").click()
    expect(texts).to_have_text(["Trapped", "Need water"])
