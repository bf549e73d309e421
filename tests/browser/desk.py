"""Steps that the annotation screen's tests share."""

from playwright.sync_api import expect

from annotation import queue
from annotation.models import Annotation
from tests import story

GLANCE = 450  # milliseconds: just over the time in which a second Enter counts as a bounce


def queued(project, *texts, rationale=False, suggest=None, words=None):
    """Put posts in the queue in this order, with a suggested class and token indices."""
    posts = story.add(project, *texts)
    suggestion = queue.Suggestion()
    if suggest:
        suggested = project.classes.get(name=suggest)
        suggestion = queue.Suggestion((suggested.pk,), words, 0.62, "FAC-BERT v3")
    picks = [queue.Pick(post.wording_id, "Hard to call.", rationale, suggestion) for post in posts]
    queue.refill(project, picks)
    return posts


def shows(page, text):
    expect(page.locator("#post")).to_be_visible()
    expect(page.locator("#post")).to_have_text(text)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def read_then_press(page, key):
    page.wait_for_timeout(GLANCE)
    page.keyboard.press(key)


def come_back_to(page):
    """A screen that regains the focus asks for news at once, as it does every ten seconds."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def saved(page):
    """Each current annotation's post, classes and spans, once the outbox is empty."""
    expect(page.locator("#outbox")).to_have_text("All saved")
    found = Annotation.objects.filter(current=True).order_by("post")
    return [
        (
            each.post.text,
            [each.project.classes.get(pk=pk).name for pk in each.classes],
            each.spans,
        )
        for each in found
    ]
