from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from annotation import languages
from annotation.models import Project
from annotation.reading import reader
from annotation.reading.options import Options
from jobs.english import counted
from learning import evaluation, fluency, metrics, serving
from tocsin import terminal
from tocsin.file_options import reading_options

FIGURES = {
    "accuracy": "Accuracy",
    "calibration_error": "Calibration error",
    "token_f1": "Token-F1",
    "token_f1_without_exempt": "Token-F1 without exempt classes",
    "attention_token_f1": "Token-F1 of the top attention",
    "comprehensiveness": "Comprehensiveness",
    "sufficiency": "Sufficiency",
    "f1_all": "F1, with absent classes as 0",
    "f1_actionable": "F1, actionable classes",
    "weighted_f1": "Weighted F1",
    "ndcg_at_10": "nDCG@10",
    "ndcg_at_100": "nDCG@100",
    "priority_error": "Priority error",
    "actionable_priority_error": "Priority error, actionable",
    "alert_worth": "Accumulated alert worth",
    "high_priority_alert_worth": "High-priority alert worth",
}


@click.command("evaluate")
@terminal.project_argument
@click.argument("file", required=False, type=terminal.INPUT)
@terminal.version_option
@terminal.json_option
@reading_options
def command(
    project: Project, file: Path | None, number: int | None, as_json: bool, options: Options
) -> None:
    """Score the live model on the project's test posts, or on the labelled posts in FILE."""
    served = serving.numbered_or_live(project, number)
    with terminal.progress() as report:
        records = reader.read(file, options, report) if file else None
        report(f"Scoring {served.version}", 0)
        if records is None:
            scores = evaluation.on_test_posts(served)
        else:
            scores = evaluation.on_records(served, records)
    if seen := scores.get("trained_on"):
        click.echo(
            f"{counted(seen, 'post has', 'posts have')} the text of a training post, "
            "which flatters the scores.",
            err=True,
        )
    counts = {languages.code(each["language"]): each["posts"] for each in scores["languages"]}
    if warning := fluency.warning(served.version.settings["encoder"], counts):
        click.echo(warning, err=True)
    if as_json:
        terminal.print_json({"model": served.version.number, **scores})
    else:
        click.echo(f"{served.version} on {counted(scores['posts'], 'post')}, with 95% intervals\n")
        click.echo("\n".join(_lines(scores)))


def _lines(scores: dict[str, Any]) -> Iterator[str]:
    width = max(map(len, [*FIGURES.values(), *(each["name"] for each in scores["classes"])]))
    low, high = scores["macro_f1_interval"]
    yield f"{'Macro-F1':{width}} {scores['macro_f1']:6.3f} ({low:.3f} to {high:.3f})"
    figures = scores | (scores["triage"] or {})
    for key, title in FIGURES.items():
        if figures.get(key) is not None:
            yield f"{title:{width}} {figures[key]:6.3f}"
    yield f"\n{'Class':{width}}  Posts  Precision  Recall     F1"
    for each in scores["classes"]:
        low, high = each["f1_interval"]
        cells = f"{each['precision']:10.3f} {each['recall']:7.3f} {each['f1']:6.3f}"
        cells = f"{cells} ({low:.2f} to {high:.2f})" if each["posts"] else ""
        yield f"{each['name']:{width}} {each['posts']:6,} {cells}".rstrip()
    if by_language := metrics.worth_showing(scores["languages"]):
        yield f"\n{'Language':{width}}  Posts   Accuracy       Macro-F1"
    for each in by_language:
        low, high = each["macro_f1_interval"]
        cells = f"{each['accuracy']:10.3f} {each['macro_f1']:14.3f} ({low:.2f} to {high:.2f})"
        yield f"{each['name']:{width}} {each['posts']:6,} {cells}"
