from typing import Any

import click

from annotation.models import Project
from jobs.english import counted
from learning import fluency, learners, training
from tocsin import terminal


@click.command("train")
@terminal.project_argument
@click.option(
    "--model",
    "kind",
    type=click.Choice(list(learners.LEARNERS)),
    default=learners.DEFAULT,
    show_default=True,
)
@click.option(
    "--encoder",
    default="",
    metavar="NAME",
    help="A Hugging Face name, or a folder. Default: by the posts' languages.",
)
@click.option("--layers", type=int, help="Keep only this many of the encoder's lowest layers.")
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--rationale-share",
    type=click.FloatRange(0, 1),
    help="Use rationales on at most this share of the labels. Default: all there are.",
)
@click.option("--epochs", type=int, help="Default: by the number of labels.")
@click.option("--alignment", type=float, help="The attention loss's weight, λ.")
@click.option("--schedule", metavar="joint|two-phase", help="The thesis trains in two phases.")
@click.option(
    "--teacher",
    "teachers",
    multiple=True,
    metavar="PROJECT",
    help="Also imitate this project's live model. It may be given several times.",
)
def command(project: Project, **options: Any) -> None:
    """Train a model on a project's labels, wait for it, and make it live."""
    with terminal.progress() as report:
        version = training.run_here(project, training.Options(**options), report)
    project.tally.refresh_from_db()
    if project.tally.multilingual and not (options["encoder"] or project.encoder):
        click.echo(fluency.why(project), err=True)
    if warning := fluency.warning(version.settings["encoder"], project.tally.languages):
        click.echo(warning, err=True)
    click.echo(
        f"{version} is live. It learned from {version.data['labels']:,} labels and "
        f"{counted(version.data['rationales'], 'rationale')} in {version.seconds:.0f} s."
    )
    if scores := version.scores.get("test"):
        low, high = scores["macro_f1_interval"]
        click.echo(
            f"Macro-F1 {scores['macro_f1']:.3f} ({low:.3f} to {high:.3f}) on {scores['posts']:,} "
            "test posts. `tocsin evaluate` gives more."
        )
