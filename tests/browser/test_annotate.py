"""Answering posts on the annotation screen."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from annotation import classes, leases, projects, queue, saving
from annotation.models import Annotation, Flag
from annotation.schemes import Entry
from jobs.models import Worker
from tests.browser.desk import come_back_to, press, queued, read_then_press, saved, shows
from tests.browser.words import drag, painted, word

POSTS = ["Bridge collapsed near Beira", "Road washed away", "Roof torn off", "Lines are down"]


@pytest.fixture
def page(project, first, visit):
    """The first of four posts, each with the suggestion "damage" and its first two words."""
    queued(project, *POSTS, rationale=True, suggest="damage", words=(0, 1))
    page = visit(first, "annotate")
    shows(page, POSTS[0])
    return page


def test_one_key_accepts_a_suggestion(page):
    assert (painted(page, "suggested"), painted(page)) == (["Bridge", "collapsed"], [])
    expect(page.locator("#sheet")).to_contain_text("Damage suggested by FAC-BERT v3, 62% sure")
    expect(page.get_by_role("region", name="Why this post")).to_contain_text("Hard to call.")
    read_then_press(page, "Enter")
    assert saved(page) == [(POSTS[0], ["damage"], [[0, 16]])]
    assert Annotation.objects.get().origin == "accepted"
    expect(page.locator("#side")).to_contain_text("1 labelled by you")


def test_the_next_post_is_there_before_the_server_answers(page):
    page.route("**/annotations/", lambda route: None)
    press(page, "1", "Enter")
    assert page.locator("#post").inner_text() == POSTS[1]


def test_own_marks_replace_the_suggested_words(page):
    drag(page, "collapsed", "near")
    press(page, "Enter")
    assert saved(page) == [(POSTS[0], ["damage"], [[7, 21]])]
    assert Annotation.objects.get().origin == "typed"


def test_suggested_words_can_be_adopted_and_trimmed(page):
    press(page, "a")
    word(page, "Bridge").click()
    press(page, "Enter")
    assert saved(page) == [(POSTS[0], ["damage"], [[7, 16]])]


def test_suggested_words_are_not_saved_for_another_class(page):
    press(page, "2")
    assert painted(page, "suggested") == []
    expect(page.locator("#ask")).to_have_text("Mark the words that show the class.")


def test_words_that_were_not_asked_for_are_shown_but_saved_only_if_adopted(project, first, visit):
    queued(project, *POSTS, suggest="damage", words=(0, 1))
    page = visit(first, "annotate")
    shows(page, POSTS[0])
    assert painted(page, "suggested") == ["Bridge", "collapsed"]
    read_then_press(page, "Enter")
    press(page, "a", "Enter")
    assert [spans for _, _, spans in saved(page)] == [None, [[0, 11]]]


def test_an_exempt_class_is_not_asked_for_a_rationale(page):
    press(page, "3", "Enter")
    assert saved(page) == [(POSTS[0], ["irrelevant"], None)]


def test_enter_saves_after_a_click_on_a_class(page):
    page.get_by_role("button", name="Irrelevant").click()
    press(page, "Enter")
    assert saved(page) == [(POSTS[0], ["irrelevant"], None)]


def test_hammering_enter_saves_one_post(page):
    press(page, "1")
    page.evaluate("""() => {
        const enter = () => new KeyboardEvent("keydown", {key: "Enter", bubbles: true});
        for (const _ of [1, 2, 3]) document.body.dispatchEvent(enter());
    }""")
    assert len(saved(page)) == 1
    shows(page, POSTS[1])


@pytest.mark.parametrize("focus", ["#post", "[data-action=save]"])
def test_holding_enter_saves_one_post(page, focus):
    page.focus(focus)
    for _ in range(3):
        page.wait_for_timeout(450)
        page.keyboard.down("Enter")
    assert len(saved(page)) == 1


def test_a_post_needs_a_class_or_a_skip(project, first, visit):
    queued(project, *POSTS)
    page = visit(first, "annotate")
    shows(page, POSTS[0])
    read_then_press(page, "Enter")
    expect(page.locator("#ask")).to_contain_text("Choose a class first")
    read_then_press(page, "s")
    shows(page, POSTS[1])
    assert saved(page) == [(POSTS[0], [], None)]


def test_typing_a_flags_comment_sets_off_no_keys(page):
    press(page, "f")
    page.keyboard.type("says 2 bridges? unsure")
    press(page, "Enter")
    assert saved(page) == []
    assert Flag.objects.get().comment == "says 2 bridges? unsure"
    shows(page, POSTS[0])


def test_undo_takes_a_save_back_and_keeps_the_post_from_others(page, second):
    press(page, "3", "Enter", "u")
    shows(page, POSTS[0])
    assert saved(page) == []
    assert leases.take(second).state == "held"
    press(page, "1", "Enter")
    assert saved(page) == [(POSTS[0], ["damage"], [[0, 16]])]
    shows(page, POSTS[1])


def test_an_earlier_post_can_be_edited_and_the_edit_undone(page):
    press(page, "1", "Enter", "1", "Enter", "b", "b")
    shows(page, POSTS[0])
    assert painted(page) == ["Bridge", "collapsed"]
    press(page, "2", "Enter")
    shows(page, POSTS[2])
    assert [names for _, names, _ in saved(page)] == [["needs"], ["damage"]]
    press(page, "u")
    assert [names for _, names, _ in saved(page)] == [["damage"], ["damage"]]
    press(page, "n")
    shows(page, POSTS[2])


@pytest.mark.parametrize(
    ("layout", "keys"),
    [
        ("French", [("q", "KeyA"), ('"', "Digit3"), ("Enter", "Enter")]),
        ("Russian", [("3", "Digit3"), ("ч", "KeyX"), ("Enter", "NumpadEnter")]),
        ("Persian", [("۱", "Digit1"), ("ع", "KeyU"), ("۳", "Digit3"), ("Enter", "Enter")]),
    ],
)
def test_keys_work_on_other_layouts(page, layout, keys):
    for key, code in keys:
        page.dispatch_event("body", "keydown", {"key": key, "code": code})
    assert saved(page) == [(POSTS[0], ["irrelevant"], None)]


def test_several_of_many_classes_are_chosen_by_digits_or_by_name(project, first, visit, accessible):
    classes.ensure(project, [Entry(f"kind {letter}") for letter in "abcdefghijkl"])
    projects.change(project, multi_label=True)
    queued(project, *POSTS)
    page = visit(first, "annotate")
    shows(page, POSTS[0])
    press(page, "1", "2", "1", "0", "2", "/")
    page.keyboard.type("kind L")
    press(page, "Enter")
    accessible(page)
    press(page, "Enter")
    assert saved(page) == [(POSTS[0], ["needs", "kind h", "kind l"], None)]


def test_changed_classes_reach_an_open_screen_and_the_choice_stands(page, project):
    press(page, "3")
    classes.change(project.classes.get(name="irrelevant"), name="chatter")
    classes.change(project.classes.get(name="needs"), retired=True)
    come_back_to(page)
    expect(page.locator("#classes button")).to_have_text(["1 Damage", "2 Chatter"])
    press(page, "Enter")
    assert saved(page) == [(POSTS[0], ["chatter"], None)]


def test_a_new_ranking_changes_neither_the_post_nor_the_persons_marks(page, project):
    drag(page, "near", "Beira")
    queue.refill(project, [])
    queued(project, "Need clean water", suggest="needs")
    with page.expect_response("**/next/"):
        come_back_to(page)
    shows(page, POSTS[0])
    press(page, "Enter")
    assert saved(page) == [(POSTS[0], ["damage"], [[17, 27]])]


def test_the_guide_and_the_keys_are_one_key_away(project, first, visit, accessible):
    projects.change(project, guidelines="Label what the post says, not what you guess.")
    classes.change(project.classes.get(name="needs"), description="Asks.", examples="Send rice")
    queued(project, *POSTS)
    page = visit(first, "annotate")
    press(page, "g")
    for text in ["not what you guess", "Asks.", "Send rice"]:
        expect(page.get_by_role("dialog")).to_contain_text(text)
    accessible(page)
    press(page, "g", "?")
    expect(page.get_by_role("dialog")).to_contain_text("Move by word")
    accessible(page)


def test_the_screen_is_accessible(page, accessible):
    accessible(page)
    drag(page, "near", "Beira")
    press(page, "2")
    accessible(page)


def test_an_empty_project_says_so_until_posts_arrive(project, first, visit, accessible):
    page = visit(first, "annotate")
    expect(page.get_by_role("heading", name="No posts yet")).to_be_visible()
    accessible(page)
    queued(project, POSTS[0])
    come_back_to(page)
    shows(page, POSTS[0])
    press(page, "1", "Enter")
    expect(page.get_by_role("heading", name="All done")).to_be_visible()


def test_the_last_post_reads_as_held_until_its_holder_leaves(project, first, second, visit):
    queued(project, POSTS[0])
    holder = visit(first, "annotate")
    shows(holder, POSTS[0])
    page = visit(second, "annotate")
    expect(page.get_by_role("heading", name="Others hold the last posts")).to_be_visible()
    with holder.expect_request("**/next/"):
        holder.get_by_role("link", name="All projects").click()
    holder.wait_for_url("/**")
    come_back_to(page)
    shows(page, POSTS[0])


def test_leases_are_renewed_while_the_person_is_there_and_not_after(page):
    page.clock.install()
    with page.expect_response("**/next/"):
        page.reload()
    shows(page, POSTS[0])
    asked = []
    page.on("request", lambda request: asked.append(request.url.split("/")[-2]))

    def asked_after(time):
        asked.clear()
        with page.expect_response("**/annotate/"):
            page.clock.fast_forward(time)
        page.wait_for_timeout(300)
        return asked

    assert asked_after("00:11") == ["next", "annotate"]
    assert asked_after("06:00") == ["annotate"]
    with page.expect_request("**/next/"):
        press(page, "1")


def test_the_post_can_be_copied(page):
    page.context.grant_permissions(["clipboard-read"])
    press(page, "Control+c")
    assert page.evaluate("navigator.clipboard.readText()") == POSTS[0]


def test_a_second_opinion_is_blind(project, first, second, visit):
    projects.change(project, overlap_share=1)
    [post] = queued(project, POSTS[0], rationale=True)
    saving.save(first, post, [project.classes.get(name="needs")], [(0, 6)])
    page = visit(second, "annotate")
    shows(page, POSTS[0])
    assert page.locator("#classes [aria-pressed=true], .marked, .suggested").count() == 0


def test_the_screen_says_when_no_worker_is_running(page):
    expect(page.get_by_text("No worker is running")).to_be_visible()
    Worker.objects.create(queue="quick", heartbeat_at=timezone.now())
    come_back_to(page)
    expect(page.get_by_text("No worker is running")).to_be_hidden()
