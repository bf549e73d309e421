"""The TREC Incident Streams measures, for events that the model never saw.

    python -m benchmarks.triage DATA HOME [--parts first second 2019a]

`first` and `second` are halves of the 2018 events, each read by a model of the other half. Settings
are chosen on those. `2019a` is read by a model of all of 2018. HOME keeps the models.
"""

import argparse
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from annotation import priorities, words
from benchmarks.datasets import Post
from learning import ranking, track_metrics
from learning.interface import Example, Reading
from tocsin import cli


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("home")
    parser.add_argument("--parts", nargs="+", default=["first", "second", "2019a"])
    parser.add_argument("--quick", action="store_true", help="also the quick learner")
    options = parser.parse_args()
    os.environ["TOCSIN_HOME"] = options.home
    cli.set_up()
    cli.migrate()
    for name in options.parts:
        for title, scores in measured(options.data, name, options.quick):
            print(f"{name}, {title}:", *(f"{k} {v:.3f}" for k, v in scores.items()), flush=True)


def measured(data: Path, name: str, with_quick: bool) -> Iterator[tuple[str, dict[str, float]]]:
    from benchmarks import trec_is
    from learning import datasets, quick, serving, vectors

    project, posts = trec_is.without(data, name), trec_is.part(data, name)
    served = serving.live(project)
    classes = datasets.class_info(served.classes)
    index = {each.name: position for position, each in enumerate(classes)}

    def example(post: Post) -> Example:
        known = tuple(sorted(index[label] for label in post["labels"]))
        return Example(words.tokens(post["text"]), known, None, priorities.SCORES[post["priority"]])

    examples, events = list(map(example, posts)), [post["event"] for post in posts]
    texts = [each.tokens for each in examples]

    def scores(readings: Sequence[Reading]) -> dict[str, float]:
        return asdict(track_metrics.evaluate(examples, readings, classes, True, events))

    def seen(posts: Sequence[Post], readings: Sequence[Reading]) -> list[ranking.Seen]:
        pairs = zip(posts, readings, strict=True)
        return [ranking.Seen(r.priority, r.scores, post["text"], post) for post, r in pairs]

    readings = served.read(texts)
    yield f"FAC-BERT, trained in {served.version.seconds:.0f} s", scores(readings)

    lessons = datasets.dataset(project, served.classes)
    by_text = {words.tokens(post["text"]): post for post in trec_is.outside(data, name)}
    valid = [each for each in lessons.valid if each.priority is not None]
    trees = ranking.fit(
        seen([by_text[each.tokens] for each in valid], served.read([e.tokens for e in valid])),
        [round(4 * each.priority) for each in valid],
    )
    dealt = zip(readings, ranking.reordered(trees, seen(posts, readings)), strict=True)
    yield "with LambdaMART", scores([replace(each, priority=own) for each, own in dealt])
    if with_quick:
        yield "quick", scores(quick.fit(lessons, vectors.embedder(project)).read(texts))


if __name__ == "__main__":
    main()
