import pytest
from django.urls import reverse

from annotation import classes, ingest, saving
from annotation.models import Project
from jobs.models import Job
from learning import assessment
from tests import story


@pytest.fixture
def assessed(learnable, work):
    """Its post p0, about damage, is labelled as needs, and so is the test post p300."""
    records = story.records(120) + story.records(3, split="test", first=300)
    records[0].answers[0].labels = records[120].answers[0].labels = ["needs"]
    ingest.store(learnable, records)
    work("refit", "assess")
    return Project.objects.get(pk=learnable.pk)


def listed(project):
    return [each.post.external_id for each in assessment.mistakes(project)]


def test_the_curve_and_the_training_mistakes_follow_from_new_labels(assessed, api, manager, first):
    curve, mistakes = (
        reverse(f"api:{name}", args=[assessed.slug]) for name in ("curve", "mistakes")
    )
    shown = api(first).get(curve).json()
    assert shown["cross_validated"]
    assert shown["curve"][-1]["labels"] == 96
    assert shown["curve"][-1]["macro_f1"] > 0.9
    assert shown["rationales"]["state"] == "unclear"
    (mistake,) = api(manager).get(mistakes).json()
    assert (mistake["id"], mistake["labels"], mistake["suggested"]) == ("p0", ["needs"], ["damage"])
    assert api(first).get(mistakes).status_code == api(first).post(curve).status_code == 403


@pytest.mark.parametrize("ruled", ["needs", "damage"])
def test_a_ruling_takes_a_post_off_the_list_for_good(assessed, manager, work, ruled):
    post = assessed.posts.get(external_id="p0")
    saving.save(manager, post, [assessed.classes.get(name=ruled)], ruling=True)
    assert listed(assessed) == []
    assessment.request(assessed)
    work("assess")
    assert listed(assessed) == []


def test_a_retired_class_is_no_longer_suggested(assessed):
    classes.change(assessed.classes.get(name="damage"), retired=True)
    assert listed(assessed) == []


def test_it_is_made_again_only_after_enough_new_labels(assessed):
    for first, count, due in ((400, 5, False), (500, 15, True)):
        ingest.store(assessed, story.records(count, first=first))
        assessment.consider(Project.objects.get(pk=assessed.pk))
        assert Job.objects.filter(kind="assess", state="queued").exists() == due


def test_too_few_labels_give_no_curve_and_say_how_many_it_takes(learnable, api, manager, work):
    ingest.store(learnable, story.records(9))
    url = reverse("api:curve", args=[learnable.slug])
    assert api(manager).post(url).status_code == 202
    work("assess")
    response = api(manager).get(url)
    assert response.status_code == 404
    assert "30 training labels" in response.content.decode()
    assert listed(learnable) == []


def test_rationales_are_judged_by_trainings_of_one_recipe(assessed):
    def scores(token_f1, posts):
        return {"token_f1": token_f1, "rationale_posts": posts}

    trainings = [(25, 0.2, "other"), (50, 0.6, "ours"), (100, 0.7, "ours"), (200, 0.8, "ours")]
    for number, (rationales, score, encoder) in enumerate(trainings, 1):
        assessed.versions.create(
            number=number,
            kind="fac-bert",
            class_ids=(),
            revision=0,
            settings={"encoder": encoder},
            data={"rationales": rationales},
            scores={"valid": scores(score + 0.02, 10), "test": scores(score - 0.01, 20)},
        )
    found = assessment.latest(assessed)
    assert dict(found.rationale_points) == pytest.approx({50: 0.6, 100: 0.7, 200: 0.8})
    assert found.rationales.state == "paying"
