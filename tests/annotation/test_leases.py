"""Who gets which post."""

from datetime import timedelta

import pytest
from django.db.models import F

from annotation import ingest, leases, projects, queue, saving
from annotation.models import Role
from annotation.records import Answer, Record
from tests import story
from tests.conftest import join


def ids(hand):
    return [card.post.external_id for card in hand.cards]


def answer(member, post, name="damage", spans=None):
    return saving.save(member, post, [member.project.classes.get(name=name)], spans)


def let_pass(project, time):
    project.queue.update(held_until=F("held_until") - time)


def rank(project, posts, **fields):
    queue.refill(project, [queue.Pick(post.wording_id, "Hard.", **fields) for post in posts])


def suggestion(project, name="damage", by="FAC-BERT v1"):
    return queue.Suggestion((project.classes.get(name=name).pk,), (0,), 0.7, by)


@pytest.fixture
def posts(project):
    return story.add(project, *(f"bridge {number} is down" for number in range(6)))


def test_posts_come_in_the_order_of_their_rank_and_again_when_asked_again(project, posts, first):
    rank(project, reversed(posts))
    assert ids(leases.take(first, 3)) == ["t5", "t4", "t3"]
    assert ids(leases.take(first, 3)) == ["t5", "t4", "t3"]


def test_a_new_ranking_leaves_held_posts_in_place_and_shows_with_the_next(project, posts, first):
    rank(project, posts, suggestion=suggestion(project))
    leases.take(first, 2)
    rank(project, reversed(posts), suggestion=suggestion(project, "needs", "FAC-BERT v2"))
    hand = leases.take(first, 3)
    assert ids(hand) == ["t0", "t1", "t5"]
    assert [card.suggestion.by[-2:] for card in hand.cards] == ["v1", "v1", "v2"]


def test_renewing_keeps_posts_from_others_and_in_their_order(project, posts, first, second):
    rank(project, [posts[2], posts[0], posts[1]])
    leases.take(first, 3)
    for _ in range(2):
        let_pass(project, leases.LEASE * 0.9)
        assert ids(leases.take(first, 1)) == ["t2"]
    assert ids(leases.take(first, 3)) == ["t2", "t0", "t1"]
    assert sorted(ids(leases.take(second, 5))) == ["t3", "t4", "t5"]


def test_the_last_post_reads_as_held_until_its_lease_ends(project, first, second):
    story.add(project, "bridge is down")
    leases.take(first)
    assert leases.take(second).state == "held"
    let_pass(project, leases.LEASE + timedelta(seconds=1))
    assert ids(leases.take(second)) == ["t0"]
    assert leases.take(first).state == "held"


def test_a_second_opinion_goes_to_one_other_person(project, first, second):
    third = join(project, "third", Role.ANNOTATOR)
    projects.change(project, overlap_share=1)
    [post] = story.add(project, "bridge is down")
    assert ids(leases.take(first, 3)) == ["t0"]
    answer(first, post)
    queue.refill(project, [])

    assert leases.take(first).state == "done"
    [card] = leases.take(second).cards
    assert (card.post, card.suggestion) == (post, None)
    assert leases.take(third).cards == []
    answer(second, post, "needs")
    assert leases.take(third).state == "done"


def test_a_late_answer_after_a_lost_lease_sends_the_post_to_no_third_person(project, first, second):
    [post] = story.add(project, "bridge is down")
    leases.take(first)
    let_pass(project, 2 * leases.LEASE)
    leases.take(second)
    answer(first, post)
    leases.release(second)
    assert leases.take(join(project, "third", Role.ANNOTATOR)).state == "done"


def test_a_skipped_post_goes_to_others_only(project, first, second):
    [post] = story.add(project, "bridge is down")
    leases.take(first)
    saving.save(first, post, [])
    assert leases.take(first).state == "done"
    assert ids(leases.take(second)) == ["t0"]


@pytest.mark.parametrize("names", [["damage"], []])
def test_an_undone_answer_puts_the_post_first_in_the_same_hand(project, posts, first, names):
    rank(project, posts)
    leases.take(first, 2)
    saving.save(first, posts[0], project.classes.filter(name__in=names))
    leases.take(first, 2)
    saving.withdraw(first, posts[0])
    assert ids(leases.take(first, 2)) == ["t0", "t1"]


def test_reposts_are_asked_once(project, first):
    story.add(project, *(f"RT @user{number}: bridge is down" for number in range(50)))
    assert len(leases.take(first, 5).cards) == 1


def test_with_no_model_every_post_comes_and_then_a_clear_end(project, first):
    assert leases.take(first).state == "empty"
    ingest.store(project, story.records(35, labelled=False))
    for _ in range(35):
        answer(first, leases.take(first, 3).cards[0].post)
    assert (leases.take(first).state, project.labels.count()) == ("done", 35)
    story.add(project, "imported afterwards")
    assert leases.take(first).cards[0].post.text == "imported afterwards"


def test_a_post_that_an_import_has_labelled_is_not_asked(project, posts, first):
    rank(project, posts)
    ingest.store(project, [Record("t0", posts[0].text, answers=[Answer(["damage"])])])
    assert ids(leases.take(first)) == ["t1"]


def test_a_held_out_post_never_shows_a_suggestion(project, first):
    rank(project, story.add(project, "bridge", split="test"), suggestion=suggestion(project))
    assert leases.take(first).cards[0].suggestion is None


def test_suggestions_can_be_turned_off(project, posts, first):
    rank(project, posts, suggestion=suggestion(project))
    projects.change(project, suggestions=False)
    assert leases.take(first).cards[0].suggestion is None


def test_posts_in_hand_ask_for_no_more_rationales_than_are_left(project, posts, first):
    projects.change(project, rationale_count=2)
    rank(project, posts, wants_rationale=True)
    answer(first, posts[5], spans=[(0, 6)])
    cards = leases.take(first, 2).cards
    assert [card.wants_rationale for card in cards] == [True, False]
