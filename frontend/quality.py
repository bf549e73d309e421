"""A version's stored scores, arranged for people who are not specialists."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from annotation.models import PostClass, Split
from frontend import charts
from jobs.english import counted
from learning import metrics
from learning.models import ModelVersion

ENOUGH_POSTS = 100  # on fewer, the interval of Macro-F1 is wider than about ±8 points
ENOUGH_IN_CLASS = 10
ENOUGH_IN_LANGUAGE = 50
SHADES = 4


class Cell(NamedTuple):
    truth: PostClass
    given: PostClass
    posts: int
    shade: int  # against the commonest mistake, from 0 to SHADES


class Cells(NamedTuple):
    truth: PostClass
    cells: list[Cell]


@dataclass(frozen=True)
class Quality:
    version: ModelVersion
    split: str
    scores: dict[str, Any]  # a `metrics.Scores`

    @property
    def rough(self) -> bool:
        return self.scores["posts"] < ENOUGH_POSTS

    @cached_property
    def classes(self) -> list[PostClass]:
        known = self.version.project.classes.in_bulk(self.version.class_ids)
        return [known[pk] for pk in self.version.class_ids]

    @property
    def by_class(self) -> list[dict[str, Any]]:
        return [
            {**scores, "class": post_class, "rough": scores["posts"] < ENOUGH_IN_CLASS}
            for post_class, scores in zip(self.classes, self.scores["classes"], strict=True)
        ]

    @property
    def by_language(self) -> list[dict[str, Any]]:
        labels = self.version.data.get("per_language", {})
        return [
            {
                **each,
                "labels": labels.get(each["language"], 0),
                "rough": each["posts"] < ENOUGH_IN_LANGUAGE,
            }
            for each in metrics.worth_showing(self.scores["languages"])
        ]

    @cached_property
    def confusion(self) -> list[Cells]:
        matrix = self.scores["confusion"]
        wrong = (n for at, row in enumerate(matrix) for n in row[:at] + row[at + 1 :])
        worst = max([SHADES, *wrong])

        def cell(truth: PostClass, given: PostClass, posts: int) -> Cell:
            return Cell(truth, given, posts, min(math.ceil(SHADES * posts / worst), SHADES))

        return [
            Cells(truth, [cell(truth, *pair) for pair in zip(self.classes, row, strict=True)])
            for truth, row in zip(self.classes, matrix, strict=True)
        ]

    @property
    def commonest_mix_up(self) -> Cell | None:
        cells = (cell for row in self.confusion for cell in row.cells)
        wrong = [cell for cell in cells if cell.truth != cell.given and cell.posts > 1]
        return max(wrong, key=lambda cell: cell.posts, default=None)

    @property
    def calibration(self) -> charts.Plot:
        return charts.shares_over_shares(
            [
                charts.Point(
                    each["confidence"],
                    each["accuracy"],
                    *metrics.wilson(round(each["accuracy"] * each["answers"]), each["answers"]),
                    f"{counted(each['answers'], 'answer')} about {each['confidence']:.0%} sure: "
                    f"{each['accuracy']:.0%} were right",
                )
                for each in self.scores["reliability"]
            ]
        )


def of(version: ModelVersion | None) -> Quality | None:
    """From the test posts, or failing those the validation posts."""
    for split in (Split.TEST, Split.VALID):
        if version and split in version.scores:
            return Quality(version, split, version.scores[split])
    return None
