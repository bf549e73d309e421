import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import click

from annotation import classes, language_mix, schemes
from annotation.names import name_key
from annotation.reading import reader
from annotation.reading.options import Options
from annotation.records import Record
from jobs.english import counted
from jobs.problem import Problem
from learning import curves, encoders, evaluation, learners, simulation, vectors
from learning.interface import ClassInfo, Dataset, Example, Model, Report
from learning.selection import strategies
from learning.selection.budget import Budget
from tocsin import terminal
from tocsin.file_options import reading_options

_COUNT = click.IntRange(1)


@click.command("simulate", context_settings={"show_default": True})
@click.argument("file", type=terminal.INPUT)
@click.option("--test", type=terminal.INPUT, required=True, help="The labelled posts to score on.")
@click.option("--labels", type=_COUNT, required=True, help="How many posts to label.")
@click.option(
    "--strategy",
    "chosen",
    type=click.Choice(list(strategies.STRATEGIES)),
    multiple=True,
    default=[strategies.DEFAULT],
    help="Repeat it to compare several.",
)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0)
@click.option("--runs", type=_COUNT, default=1, help="Average over this many seeds.")
@click.option(
    "--rationale-share",
    type=click.FloatRange(0, 1),
    default=Budget.share,
    help="The rationale budget, as a share of the labels.",
)
@click.option("--rationales", type=click.IntRange(0), help="The budget as a count instead.")
@click.option(
    "--model",
    "kind",
    type=click.Choice(list(learners.LEARNERS)),
    default="quick",
    help="The model to score. Any but quick is trained at each point, and then guides the queue.",
)
@click.option("--encoder", default="", metavar="NAME", help="A Hugging Face name, or a folder.")
@click.option(
    "--scheme",
    type=click.Choice(list(schemes.SCHEMES)),
    help="Take descriptions and keywords from its classes of the same name.",
)
@click.option("--batch", type=_COUNT, default=simulation.Setup.batch, help="Labels between refits.")
@click.option("--every", type=_COUNT, help="Labels between points. Default: 10 for quick, or 200.")
@click.option(
    "--plot",
    type=terminal.OUTPUT,
    help="Draw the curves into this .svg, .png or .pdf file.",
)
@terminal.json_option
@reading_options
def command(file: Path, test: Path, plot: Path | None, options: Options, **given: Any) -> None:
    """Replay the labelled posts in FILE as the annotator, and show how the model improves."""
    if plot:
        curves.check_plot(plot)
    with terminal.progress() as report:
        pool, judged = (reader.read(path, options, report) for path in (file, test))
        data, examples = _data(pool, judged, given["scheme"])
        for path, found in ((file, data.train), (test, examples)):
            if not found:
                raise Problem(
                    f"{path.name} has no labelled posts to use. Give its posts a `label`."
                )
        runs = list(_runs(data, examples, given, report))

    texts = {each.tokens for each in data.train}
    if shared := sum(each.tokens in texts for each in examples):
        some = counted(shared, "test post is", "test posts are")
        click.echo(f"{some} in the pool too, which flatters scores.", err=True)
    if len(texts) < given["labels"]:
        click.echo(f"The pool ran out after {len(texts):,} distinct posts.", err=True)
    means = curves.means(runs)
    if given["as_json"]:
        first = next(iter(means.values()))
        terminal.print_json({"curve": first, "curves": means, "runs": list(map(asdict, runs))})
    else:
        click.echo(curves.table(means))
    if plot:
        with terminal.replacing(plot) as picture:
            curves.plot(means, picture, plot.suffix)


def _data(
    pool: Sequence[Record], test: Sequence[Record], scheme: str | None
) -> tuple[Dataset, list[Example]]:
    """The classes are those that an import of both files would make."""
    pool = [record for record in pool if record.split in ("", "train")]
    answers = [answer.labels for record in (*pool, *test) for answer in record.answers]
    keys = {name: name_key(name) for labels in answers for name in labels}
    known = sorted(set(keys.values()))
    entries = schemes.SCHEMES[scheme].entries if scheme else schemes.entries_for(list(keys))
    described = {name_key(entry.name): entry for entry in entries}
    infos = []
    for key in known:
        entry = described.get(key, schemes.Entry(key))
        keywords = tuple(filter(None, entry.keywords.split(", ")))
        infos.append(
            ClassInfo(key, entry.description, keywords, classes.informs(key), (), entry.actionable)
        )
    index = {name: known.index(key) for name, key in keys.items()}
    multi_label = any(len(labels) > 1 for labels in answers)
    train, examples = (evaluation.examples_of(each, index, multi_label) for each in (pool, test))
    return Dataset(infos, train, multi_label=multi_label), examples


def _runs(
    data: Dataset, test: Sequence[Example], given: dict[str, Any], report: Report
) -> Iterator[curves.Run]:
    report("Encoding the posts", 0)
    encoder, kind, labels = given["encoder"], given["kind"], given["labels"]
    if not encoder:
        mixed = language_mix.is_multilingual(Counter(each.language for each in data.train))
        encoder = encoders.MULTILINGUAL if mixed else encoders.DEFAULT
    embed = encoders.embedder(encoder, vectors.encoders_folder())
    embed = simulation.remembering(embed)
    every = given["every"] or (10 if kind == "quick" else 200)
    stops = [*range(every, labels, every), labels]
    budget = Budget(given["rationale_share"], given["rationales"])
    seeds = range(given["seed"], given["seed"] + given["runs"])
    for strategy, seed in product(dict.fromkeys(given["chosen"]), seeds):
        setup = simulation.Setup(strategy, budget, seed, given["batch"])
        with tempfile.TemporaryDirectory() as scratch:
            teach = partial(_fine_tune, kind, encoder, seed, scratch, report)
            replay = simulation.Replay(data, embed, setup)
            points = simulation.curve(
                replay, test, stops, report, None if kind == "quick" else teach
            )
            yield curves.Run(strategy, seed, list(points))


def _fine_tune(
    kind: str, encoder: str, seed: int, scratch: str, report: Report, data: Dataset
) -> Model:
    from learning import neural

    folder = Path(tempfile.mkdtemp(dir=scratch))
    settings = neural.Settings(encoder=encoder, seed=seed)
    neural.train(kind, data, settings, folder, report)
    return neural.load(folder, gpu=True)
