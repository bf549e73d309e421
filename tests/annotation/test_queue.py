from annotation import classes, ingest, leases, queue, saving
from tests import story


def picks_of(project, count=40):
    pool = queue.unlabelled(project).filter(split="train").order_by("pk")
    return [queue.Pick(wording.pk, "Unsure.") for wording in pool[:count]]


def order(project):
    return list(project.queue.order_by("rank", "pk").values_list("post__external_id", flat=True))


def test_a_refill_replaces_the_picks_but_not_what_is_held_or_was_sent(project, first, manager):
    ingest.store(project, story.records(6, labelled=False))
    picks = picks_of(project)
    queue.refill(project, picks[:3])
    leases.take(first)
    queue.send(manager, [picks[5].wording_id])
    queue.refill(project, [picks[4], picks[3], picks[0]])
    assert order(project) == ["p5", "p0", "p4", "p3"]


def test_a_post_that_was_labelled_while_it_was_being_picked_is_left_out(project, first):
    ingest.store(project, story.records(2, labelled=False))
    picks = picks_of(project)
    saving.save(first, project.posts.get(external_id="p0"), classes.named(project, ["needs"]))
    queue.refill(project, picks)
    assert order(project) == ["p1"]


def test_undoing_a_skip_brings_the_post_back_though_a_refill_dropped_it(project, first):
    ingest.store(project, story.records(3, labelled=False))
    skipped = leases.take(first).cards[0].post
    saving.save(first, skipped, [])
    queue.refill(project, [])
    saving.withdraw(first, skipped)
    assert project.queue.get(holder=first.user).post == skipped


def test_random_posts_ask_for_no_rationale_while_the_budget_is_overspent(project, first):
    ingest.store(project, story.records(9) + story.records(20, labelled=False, first=9))
    assert not any(card.wants_rationale for card in leases.take(first, 10).cards)


def test_held_out_posts_get_their_share_however_often_the_queue_is_refilled(project, first):
    ingest.store(project, story.records(300, labelled=False, split=""))
    needs = classes.named(project, ["needs"])
    for number in range(80):
        if number % 3 == 0:
            queue.refill(project, picks_of(project))
        saving.save(first, leases.take(first).cards[0].post, needs)
    assert 10 <= project.labels.exclude(wording__split="train").count() <= 12
