"""Marking words on the annotation screen, and the offsets that reach the database."""

import pytest
from playwright.sync_api import expect

from tests.browser.desk import GLANCE, press, queued, saved, shows
from tests.browser.words import drag, middle, painted, swipe, word

SHORT = "Bridge collapsed near Beira, two trucks lost"
LONG = " ".join(f"word{number}" for number in range(40))


@pytest.fixture
def opened(project, first, visit):
    def open_post(text, **options):
        queued(project, text, rationale=True)
        page = visit(first, "annotate", **options)
        shows(page, text.replace("&amp;", "&"))
        return page

    return open_post


def spans(page):
    press(page, "1", "Enter")
    [(_, _, marked)] = saved(page)
    return marked


@pytest.mark.parametrize(
    ("text", "start", "end", "expected"),
    [
        ("🌊🌊 Bridge collapsed in Beira", "Bridge", "collapsed", [3, 19]),
        ("Flood\r\n\r\n12 dead", "12", "dead", [9, 16]),
        ("İzmir'de 12 dead", "12", "dead", [9, 16]),
        ("roads &amp; bridges are cut", "&", "bridges", [6, 19]),
        ("Update: (two dead), more later", "two", "dead", [9, 17]),
    ],
)
def test_offsets_are_code_points_of_the_stored_text(opened, text, start, end, expected):
    page = opened(text)
    drag(page, start, end)
    assert spans(page) == [expected]


def test_line_breaks_and_double_spaces_are_shown_as_they_came(opened):
    page = opened("Flood\r\n\r\n12  dead")
    assert page.locator("#post").inner_text() == "Flood\r\n\r\n12  dead"
    assert middle(page, "12")["y"] - middle(page, "Flood")["y"] > 60


def test_markup_in_a_post_is_text(opened):
    page = opened("<img src=x onerror=alert(1)> <b>bridge</b>")
    assert page.locator("#post img, #post b").count() == 0


def test_the_same_words_are_marked_after_a_joined_emoji_and_a_reload(opened):
    page = opened("👨🏻‍🚒 crews reach Beira")
    drag(page, "crews", "reach")
    page.reload()
    shows(page, "👨🏻‍🚒 crews reach Beira")
    assert painted(page) == ["crews", "reach"]
    assert page.locator("#post .word").first.text_content() == "👨🏻‍🚒"
    assert spans(page) == [[5, 16]]


def test_marking_leaves_mixed_directions_in_their_order(opened):
    words = ["انهار", "الجسر", "Beira", "Port", "اليوم"]
    page = opened("RT @news: " + " ".join(words))
    before = [middle(page, each) for each in words]
    drag(page, "الجسر", "Beira")
    assert [middle(page, each) for each in words] == before
    assert before[0]["x"] > before[1]["x"] > before[3]["x"] > before[2]["x"] > before[4]["x"]
    assert spans(page) == [[16, 27]]


def test_the_left_arrow_goes_forward_in_a_post_that_reads_right_to_left(opened):
    page = opened("הגשר קרס היום")
    press(page, "ArrowLeft", "Shift+ArrowLeft")
    assert painted(page) == ["הגשר", "קרס"]


def test_parts_of_an_unspaced_sentence_are_marked_side_by_side(opened):
    page = opened("地震で橋が崩落した")
    drag(page, "地", "で")
    drag(page, "橋", "落")
    assert spans(page) == [[0, 3], [3, 7]]


@pytest.mark.parametrize(("start", "end"), [("word2", "word30"), ("word30", "word2")])
def test_a_drag_across_lines_or_backwards_is_one_span(opened, start, end):
    page = opened(LONG)
    assert middle(page, "word30")["y"] > middle(page, "word2")["y"]
    drag(page, start, end)
    assert spans(page) == [[LONG.index("word2"), LONG.index(" word31")]]


def test_a_drag_that_ends_beyond_the_text_stops_at_its_last_word(opened):
    page = opened(SHORT)
    page.mouse.move(**middle(page, "trucks"))
    page.mouse.down()
    page.mouse.move(1270, middle(page, "trucks")["y"] + 200)
    page.mouse.up()
    assert painted(page) == ["trucks", "lost"]


def test_keys_that_are_pressed_before_the_button_is_let_go_keep_the_drag(opened):
    page = opened(SHORT)
    page.mouse.move(**middle(page, "Bridge"))
    page.mouse.down()
    press(page, "2")
    page.mouse.move(**middle(page, "collapsed"))
    assert spans(page) == [[0, 16]]


def test_overlapping_drags_join_and_a_click_takes_a_word_out(opened):
    page = opened(SHORT)
    drag(page, "Bridge", "near")
    drag(page, "near", "two")
    word(page, "near").click()
    assert spans(page) == [[0, 16], [22, 32]]


def test_the_keyboard_alone_moves_extends_shrinks_and_toggles(opened):
    page = opened(SHORT)
    press(page, "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft")
    press(page, "End", "Space", "ArrowLeft", "Space", "ArrowLeft", "Space", "Space")
    assert spans(page) == [[0, 16], [33, 44]]


def test_the_down_arrow_moves_to_the_next_line(opened):
    page = opened(LONG)
    press(page, "Home", "ArrowDown", "Space")
    [below] = painted(page)
    assert middle(page, below)["y"] > middle(page, "word0")["y"]
    assert middle(page, below)["x"] == pytest.approx(middle(page, "word0")["x"], abs=20)


def test_clearing_can_be_undone(opened):
    page = opened(SHORT)
    drag(page, "two", "lost")
    press(page, "x")
    assert painted(page) == []
    press(page, "Control+z")
    assert painted(page) == ["two", "trucks", "lost"]


def test_a_rationale_that_was_not_given_is_unknown_rather_than_empty(opened):
    page = opened(SHORT)
    drag(page, "two", "lost")
    press(page, "x", "1", "Enter")
    assert "save again" in page.locator("#ask").inner_text()
    press(page, "Enter")
    assert saved(page) == [(SHORT, ["damage"], None)]


def test_a_finger_marks_by_tapping_or_by_swiping_along_and_down(opened):
    page = opened(LONG, phone=True)
    word(page, "word20").tap()
    word(page, "word21").tap()
    swipe(page, *(middle(page, each) for each in ["word0", "word1", "word2", "word7"]))
    page.wait_for_timeout(GLANCE)  # a tap straight after a swipe only stops its momentum
    page.get_by_role("button", name="Damage").tap()
    page.get_by_role("button", name="Save").tap()
    expect(page.locator("#post")).to_be_hidden()
    [(_, _, marked)] = saved(page)
    assert [LONG[start:end] for start, end in marked] == [LONG[:47], "word20 word21"]


def test_a_finger_that_scrolls_marks_nothing(opened):
    page = opened(LONG, phone=True)
    start = middle(page, "word30")
    swipe(page, *({"x": start["x"], "y": start["y"] - by} for by in range(0, 150, 30)))
    page.wait_for_function("() => scrollY > 0")
    assert painted(page) == []
