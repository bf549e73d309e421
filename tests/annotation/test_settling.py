import pytest

from annotation import classes, saving, team
from annotation.settling import Opinion, Verdict, verdict
from tests import story

A, B, C = (1,), (2,), (3,)


@pytest.mark.parametrize(
    ("opinions", "settled"),
    [
        ([Opinion(A)], Verdict(A, None, False)),
        ([Opinion(A), Opinion(A), Opinion(B)], Verdict(A, None, True)),
        ([Opinion(A), Opinion(B)], Verdict(B, None, True)),
        ([Opinion(B, ruling=True), Opinion(A), Opinion(A)], Verdict(B, None, False)),
        ([Opinion(A, (0, 1)), Opinion(A, (1, 2)), Opinion(A, (1,))], Verdict(A, (1,), False)),
        ([Opinion(A, (0,)), Opinion(A, (1,)), Opinion(A, (2,))], Verdict(A, (2,), False)),
        ([Opinion(B, (5,)), Opinion(A), Opinion(A)], Verdict(A, None, True)),
        ([Opinion(A, (0,)), Opinion(A, ruling=True)], Verdict(A, (0,), False)),
        ([Opinion(A, (0,)), Opinion(A, (3,), ruling=True)], Verdict(A, (3,), False)),
        ([Opinion(A, ())], Verdict(A, (), False)),
    ],
)
def test_a_ruling_stands_and_otherwise_the_majority_or_the_latest(opinions, settled):
    assert verdict(opinions) == settled


def test_with_several_classes_a_post_each_needs_half_of_the_people():
    opinions = [Opinion(A + B), Opinion(A + C), Opinion(A + B)]
    assert verdict(opinions, multi_label=True).classes == A + B


def test_reposts_share_a_label_whose_rationale_is_words_not_offsets(project, first):
    original, repost = story.add(project, "Bridge down in Orlo", "RT @radio: Bridge down in Orlo")
    saving.save(first, repost, classes.named(project, ["damage"]), [[11, 22]])
    assert original.wording.label.rationale == (0, 1)


def test_leaving_someone_out_resettles_their_posts_and_can_be_undone(project, first, second):
    shared, alone = story.add(project, "Bridge down", "Need water")
    damage, needs = classes.named(project, ["damage", "needs"])
    saving.save(first, shared, [damage])
    saving.save(second, shared, [needs], [[0, 6]])
    saving.save(second, alone, [needs])

    def state():
        project.tally.refresh_from_db()
        labels = list(project.labels.order_by("pk").values_list("classes", flat=True))
        return labels, project.tally.labels, project.tally.rationales

    before = state()
    team.change(second, counted=False)
    assert state() == ([(damage.pk,)], 1, 0)
    team.change(second, counted=True)
    assert state() == before == ([(needs.pk,), (needs.pk,)], 2, 1)
