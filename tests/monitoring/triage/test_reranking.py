import math

import pytest

from annotation import projects
from annotation.records import Answer
from jobs.models import Job
from learning import ranking
from monitoring.triage import reranking
from tests.monitoring.triage.desk import arrive, shown


@pytest.fixture
def ranked(urgent, monkeypatch):
    """People found the posts of small accounts urgent, which the model can't see."""
    urgent.versions.update(class_ids=[each.pk for each in urgent.active_classes()])
    monkeypatch.setattr("learning.predictions.ensure", lambda *_: 0)
    for number in range(60):
        small = number % 3 == 0
        fields = {"metadata": {"followers": str(30 if small else 90_000)}, "split": "valid"}
        answer = Answer(["needs"], priority="high" if small else "low")
        arrive(urgent, f"lesson {number:02}", 0.5, -2000, answers=[answer], **fields)
    arrive(urgent, "a newsroom", 0.6, metadata={"followers": 80_000})
    arrive(urgent, "a neighbor", 0.5, metadata={"followers": 12})
    arrive(urgent, "judged", 0.1, answers=[Answer(["needs"], priority="critical")])
    return urgent


def test_the_learned_order_uses_metadata_but_only_when_asked(ranked, manager, work):
    reranking.request_due()
    assert not Job.objects.filter(kind="rank").exists()
    assert shown(manager)[:3] == ["judged", "a newsroom", "a neighbor"]

    projects.change(ranked, learned_order=True)
    manager.project.refresh_from_db()
    reranking.request_due()
    work("rank")
    assert shown(manager)[:3] == ["judged", "a neighbor", "a newsroom"]
    reranking.request_due()
    assert not Job.objects.filter(kind="rank", state="queued").exists()


def test_too_few_or_all_equal_grades_fit_nothing():
    post = ranking.Seen(0.5, [1], "a", {})
    assert ranking.fit([post] * 10, [0, 1] * 5) is None
    assert ranking.fit([post] * 100, [1] * 100) is None


@pytest.mark.parametrize("value", [None, "many", {"a": 1}, [], 10**400])
def test_metadata_that_is_no_number_is_unknown(value):
    assert math.isnan(ranking._number(value))
