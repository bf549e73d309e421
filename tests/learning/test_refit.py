import pytest

from annotation import classes, ingest, leases, projects, queue, saving
from annotation.models import Member
from jobs import runner
from jobs import service as jobs
from jobs.problem import Problem
from learning import predictions, refit, serving, training, vectors
from learning.models import Vector
from learning.selection import planner, working_set
from learning.selection.strategies import STRATEGIES
from tests import story


@pytest.fixture
def started(learnable):
    """Thirty labelled posts, and ninety to choose from."""
    vectors._remembered.clear()  # an earlier test's project had the same id
    ingest.store(learnable, story.records(30) + story.records(90, labelled=False, first=30))
    return learnable


@pytest.fixture
def refitted(work):
    def the_queue(project):
        jobs.request("refit", project.pk)
        work("refit")
        return list(project.queue.select_related("post").order_by("rank"))

    return the_queue


def true_class(item):
    return list(story.PHRASES)[int(item.post.external_id[1:]) % 3]


def test_the_queue_gets_unlabelled_posts_with_a_reason_and_the_right_suggestion(started, refitted):
    items, names = refitted(started), classes.names(started)
    assert len(items) == planner.SHORTLIST
    assert all(int(item.post.external_id[1:]) >= 30 for item in items)
    assert all(item.reason.startswith("The model") for item in items)
    right = [names[item.suggested_classes[0]] == true_class(item) for item in items]
    assert sum(right) >= 0.9 * len(items)
    assert {(item.suggested_by, item.suggested_rationale) for item in items} == {
        ("the quick model", None)
    }


def test_a_reason_names_classes_as_the_buttons_do(started, refitted):
    started.classes.filter(name="needs").update(name="GoodsServices")
    reasons = " ".join(item.reason for item in refitted(started))
    assert "“Goods and services”" in reasons
    assert "GoodsServices" not in reasons


def test_labelled_and_held_posts_leave_the_queue_and_new_ones_can_enter(started, first, refitted):
    refitted(started)
    answered, held = (card.post for card in leases.take(first, 2).cards)
    saving.save(first, answered, [started.classes.first()])
    (new,) = story.add(started, "nothing like anything said before")
    projects.change(started, strategy="margin")
    items = refitted(started)
    assert answered not in [item.post for item in items]
    assert [item.holder for item in items if item.post == held] == [first.user]
    assert new in [item.post for item in items]


def test_a_skipped_post_is_not_picked_again(started, first, refitted):
    refitted(started)
    (card,) = leases.take(first).cards
    saving.save(first, card.post, [])
    assert card.post not in [item.post for item in refitted(started)]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_queues_a_small_pool_whole(learnable, refitted, strategy):
    ingest.store(learnable, story.records(1) + story.records(3, labelled=False, first=1))
    projects.change(learnable, strategy=strategy)
    assert {item.post.external_id for item in refitted(learnable)} == {"p1", "p2", "p3"}


def test_a_project_with_no_posts_no_classes_or_nothing_left_gets_no_queue(learnable, refitted):
    assert refitted(learnable) == []
    ingest.store(learnable, story.records(6))
    assert refitted(learnable) == []
    story.add(learnable, "bridge down")
    learnable.classes.update(retired=True)
    assert refitted(learnable) == []


def test_held_out_posts_neither_teach_nor_get_a_suggestion(started, refitted):
    ingest.store(started, story.records(20, labelled=False, split="test", first=200))
    held_out = [item for item in refitted(started) if item.wording.held_out]
    assert held_out
    assert all(item.reason == queue.HELD_OUT_REASON for item in held_out)
    assert not any(item.suggested_classes for item in held_out)


def test_a_count_of_rationales_is_spent_and_no_more(learnable, first, refitted):
    ingest.store(learnable, story.records(60, labelled=False))
    projects.change(learnable, rationale_count=4)
    damage = learnable.classes.get(name="damage")
    for _ in range(6):
        refitted(learnable)
        member = Member.objects.get(pk=first.pk)
        for card in leases.take(member, 3).cards:
            saving.save(member, card.post, [damage], [(0, 4)] if card.wants_rationale else None)
    assert learnable.labels.filter(rationale__isnull=False).count() == 4


def test_a_post_sent_to_the_queue_keeps_its_place_and_gets_a_suggestion(started, manager, refitted):
    (post,) = story.add(started, "Look: bridge collapsed in Hale")
    queue.send(manager, [post.wording_id])
    head = refitted(started)[0]
    assert (head.post, head.suggested_classes) == (post, (started.classes.get(name="damage").pk,))


def test_a_live_fac_bert_is_named_and_lends_its_rationales(started, refitted, monkeypatch):
    training.run_here(started, training.Options(epochs=15), runner.silent)
    predictions.ensure(serving.live(started), started.wordings.all())
    monkeypatch.setattr(serving.Served, "suggests_rationales", True)
    items = refitted(started)
    assert {item.suggested_by for item in items} == {"FAC-BERT v1 and the quick model"}
    for item in items:
        stored = item.wording.prediction
        agrees = stored.classes == item.suggested_classes
        assert item.suggested_rationale == (stored.rationale if agrees else None)
    assert any(item.suggested_rationale for item in items)

    monkeypatch.setattr(serving.Served, "suggests_rationales", False)
    assert not any(item.suggested_rationale for item in refitted(started))


def test_a_refit_encodes_a_bounded_part_of_a_large_pool(started, refitted, monkeypatch):
    ingest.store(started, story.records(1500, labelled=False, first=200))
    monkeypatch.setattr(planner, "SLICE", 500)
    refitted(started)
    encoded = Vector.objects.count()
    assert 0 <= encoded - (30 + working_set.FIRST_INTAKE) <= refit.NEWEST
    refitted(started)
    assert Vector.objects.count() == encoded + working_set.INTAKE


def test_a_class_that_only_old_labels_have_is_not_forgotten(learnable, refitted, monkeypatch):
    by_class = sorted(story.records(60), key=lambda record: record.answers[0].labels)
    for start in range(0, 60, 20):
        ingest.store(learnable, by_class[start : start + 20])
    monkeypatch.setattr(refit, "NEWEST_LABELS", 20)
    (post,) = story.add(learnable, "Look: roof torn off in Hale")
    (item,) = refitted(learnable)
    assert (item.post, item.suggested_classes) == (post, (learnable.classes.get(name="damage").pk,))
    assert "example" not in item.reason


def test_without_its_encoder_it_picks_by_words_and_says_what_failed(started, monkeypatch):
    def unreachable(name):
        raise Problem("The encoder can't be downloaded.")

    monkeypatch.setattr(vectors, "_encoder", unreachable)
    job = jobs.request("refit", started.pk)
    runner.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.error) == ("failed", "The encoder can't be downloaded.")
    items, names = list(started.queue.all()), classes.names(started)
    assert len(items) == planner.SHORTLIST
    assert all(names[item.suggested_classes[0]] == true_class(item) for item in items)
