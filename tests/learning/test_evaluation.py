import pytest

from annotation import classes, ingest
from annotation.models import Split
from jobs.runner import silent
from learning import evaluation, serving, training
from tests import story


@pytest.fixture
def served(learnable):
    ingest.store(learnable, [*story.records(30), *story.records(9, split="test", first=30)])
    training.train(learnable, training.Options(kind="quick"), silent)
    return serving.live(learnable)


def test_scoring_again_reads_only_the_new_test_posts(served, learnable, monkeypatch):
    before = evaluation.on_test_posts(served)
    newcomer = learnable.wordings.filter(split=Split.TRAIN).first()
    learnable.wordings.filter(pk=newcomer.pk).update(split=Split.TEST)
    asked, read = [], served.read
    monkeypatch.setattr(served, "read", lambda texts: asked.extend(texts) or read(texts))
    assert evaluation.on_test_posts(served)["posts"] == before["posts"] + 1
    assert asked == [newcomer.tokens]


def test_scores_follow_a_class_that_is_added_meanwhile(served, learnable):
    before = evaluation.on_test_posts(served)
    classes.add(learnable, "rumours")
    after = evaluation.on_test_posts(serving.live(learnable))
    assert [each["name"] for each in after["classes"]][-1] == "rumours"
    assert after["macro_f1"] == before["macro_f1"]
