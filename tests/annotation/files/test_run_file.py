"""The model's priority in exports: the track's run file, and a spreadsheet's column."""

import csv

import pytest

from annotation.exports import Choices, Export
from jobs.problem import Problem

ROWS = [
    {"id": "1", "text": "0.2", "event": "flood 2026\tB"},
    {"id": "2", "text": "0.9", "event": "flood 2026\tB"},
    {"id": "3", "text": "0.5"},
]


def lines(project, format="trec-is", priorities=True, **choices):
    """From a model that scores each post with the number that is its text."""

    def predict(posts):
        return [
            {"labels": ["MovePeople", "News", "needs"], "scores": {"needs": 1 - float(text)}}
            | {"model": 4, "rationales": [], "attention": []}
            | ({"priority_score": float(text)} if priorities else {})
            for _, text in posts
        ]

    export = Export(project, Choices(format, **choices), predict=predict)
    return b"".join(export.chunks()).decode().splitlines()


@pytest.mark.parametrize("choices", [{}, {"ids_only": True}, {"pseudonymise": True}])
def test_a_run_ranks_each_event_s_posts_and_names_types_as_the_track_does(project, bring, choices):
    bring(ROWS)
    ending = '["CallToAction-MovePeople","Report-News","needs"]\ttocsin-v4'
    assert lines(project, **choices) == [
        f"flood_2026_B\tQ0\t2\t1\t0.900000\t{ending}",
        f"flood_2026_B\tQ0\t1\t2\t0.200000\t{ending}",
        f"flood\tQ0\t3\t1\t0.500000\t{ending}",
    ]


def test_without_priorities_a_run_ranks_by_the_chance_of_an_actionable_class(project, bring):
    bring(ROWS)
    project.classes.filter(name="needs").update(actionable=True)
    assert lines(project, priorities=False)[0].split("\t")[2:5] == ["1", "1", "0.800000"]


def test_a_run_without_a_model_is_refused(written):
    with pytest.raises(Problem, match="is the model's answers"):
        written("trec-is")


def test_a_spreadsheet_has_the_predicted_priority(project, bring):
    bring(ROWS)
    rows = csv.DictReader(lines(project, "csv"))
    assert [row["predicted_priority_score"] for row in rows] == ["0.2", "0.9", "0.5"]
