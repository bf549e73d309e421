from uuid import uuid4

import pytest

from annotation import classes, flags, leases, projects, queue, saving
from annotation.models import Annotation, Flag
from jobs.models import Job
from jobs.problem import Problem
from tests import story


@pytest.fixture
def post(project):
    return story.add(project, "Bridge collapsed in Beira")[0]


@pytest.fixture
def damage(project):
    return project.classes.get(name="damage")


@pytest.fixture
def needs(project):
    return project.classes.get(name="needs")


def counts(member):
    member.refresh_from_db()
    tally = member.project.tally
    return member.saves, tally.labels, tally.rationales


def test_an_edit_replaces_the_opinion_and_keeps_the_history(first, post, damage, needs):
    saving.save(first, post, [damage], [(0, 6)])
    saving.save(first, post, [needs])
    history = Annotation.objects.order_by("pk").values_list("classes", "current")
    assert list(history) == [((damage.pk,), False), ((needs.pk,), True)]
    assert counts(first) == (1, 1, 0)


def test_the_same_answer_twice_is_one_annotation(first, post, damage):
    for _ in range(2):
        saving.save(first, post, [damage], [(0, 6)], key=uuid4())
    assert Annotation.objects.count() == 1


def test_a_replay_does_not_undo_a_later_edit(project, first, post, damage, needs):
    key = uuid4()
    saving.save(first, post, [damage], key=key)
    saving.save(first, post, [needs], key=uuid4())
    saving.save(first, post, [damage], key=key)
    assert project.labels.get().classes == (needs.pk,)


def test_a_replay_succeeds_after_its_class_was_retired(first, post, damage):
    key = uuid4()
    saved = saving.save(first, post, [damage], key=key)
    classes.change(damage, retired=True)
    assert saving.save(first, post, [damage], key=key) == saved
    with pytest.raises(Problem, match="has been retired"):
        saving.save(first, post, [damage], key=uuid4())


def test_a_key_fits_one_annotation(first, second, post, damage):
    key = uuid4()
    saving.save(first, post, [damage], key=key)
    with pytest.raises(Problem, match="belongs to another annotation"):
        saving.save(second, post, [damage], key=key)


def test_several_classes_need_a_project_that_allows_them(project, first, post, damage, needs):
    with pytest.raises(Problem, match="has one class"):
        saving.save(first, post, [damage, needs])
    projects.change(project, multi_label=True)
    assert saving.save(first, post, [needs, damage]).classes == (damage.pk, needs.pk)


@pytest.mark.parametrize(
    ("name", "spans", "origin"),
    [
        ("damage", [(0, 16)], "accepted"),
        ("damage", None, "accepted"),
        ("damage", [(0, 6)], "typed"),
        ("needs", [(0, 16)], "typed"),
    ],
)
def test_only_an_unchanged_suggestion_counts_as_accepted(
    project, first, post, damage, name, spans, origin
):
    suggestion = queue.Suggestion((damage.pk,), (0, 1), 0.7, "FAC-BERT v1")
    queue.refill(project, [queue.Pick(post.wording_id, "Hard.", True, suggestion)])
    leases.take(first)
    assert saving.save(first, post, [project.classes.get(name=name)], spans).origin == origin


def test_an_edited_suggestion_stands_when_the_model_insists(project, first, post, damage, needs):
    pick = queue.Pick(post.wording_id, "Hard.", True, queue.Suggestion((damage.pk,), (0, 1)))
    queue.refill(project, [pick])
    leases.take(first)
    saving.save(first, post, [needs], [(20, 25)])
    queue.refill(project, [pick])
    label = project.labels.get()
    assert (label.classes, label.rationale, project.queue.count()) == ((needs.pk,), (3,), 0)


def test_withdrawing_twice_takes_the_label_away_once(project, first, post, damage):
    saving.save(first, post, [damage], [(0, 6)])
    for _ in range(2):
        saving.withdraw(first, post)
    assert counts(first) == (0, 0, 0)
    assert (project.queue.count(), Annotation.objects.get().current) == (1, False)


def test_every_few_labels_ask_for_a_refit(project, first, damage):
    posts = story.add(project, *(f"bridge {n}" for n in range(saving.LABELS_PER_REFIT)))
    Job.objects.all().delete()
    asked = []
    for post in posts:
        saving.save(first, post, [damage])
        asked.append(Job.objects.filter(kind="refit").exists())
    assert asked == [False] * (len(posts) - 1) + [True]


def test_only_a_reviewer_settles_a_post(project, first, manager, post, damage, needs):
    with pytest.raises(Problem, match="Only a reviewer"):
        saving.save(first, post, [needs], ruling=True)
    saving.save(manager, post, [damage], ruling=True)
    saving.save(first, post, [needs])
    assert project.labels.get().classes == (damage.pk,)


def test_labelling_in_bulk_keeps_the_rationales_that_agree(project, manager, damage, needs):
    posts = story.add(project, "bridge down", "need water", "road gone")
    saving.save(manager, posts[0], [damage], [(0, 6)])
    saving.save(manager, posts[1], [needs], [(0, 4)])
    assert saving.label_all(manager, [post.wording_id for post in posts], [damage]) == 3
    labels = project.labels.order_by("wording__posts").values_list("classes", "rationale")
    assert list(labels) == [((damage.pk,), (0,)), ((damage.pk,), None), ((damage.pk,), None)]
    assert counts(manager) == (3, 3, 1)


def test_flagging_again_changes_the_comment(first, post):
    flags.add(first, post, "Old news?")
    flags.add(first, post, "From 2019.")
    assert Flag.objects.get().comment == "From 2019."
