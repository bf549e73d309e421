"""Pointing at the words of a post that marking.js has drawn."""


def word(page, text):
    return page.locator(".marking .word").get_by_text(text, exact=True).first


def middle(page, text):
    box = word(page, text).bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def drag(page, first, last):
    page.mouse.move(**middle(page, first))
    page.mouse.down()
    page.mouse.move(**middle(page, last), steps=4)
    page.mouse.up()


def swipe(page, *points):
    """Move a finger through these points. Playwright itself can only tap."""
    session = page.context.new_cdp_session(page)
    for number, point in enumerate(points):
        kind = "touchMove" if number else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def painted(page, kind="marked"):
    """The words that are drawn as "marked" or as "suggested"."""
    return page.locator(f".marking .word.{kind}").all_text_contents()
