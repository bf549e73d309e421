"""The run file of TREC Incident Streams: each event's posts, ranked by the model's priority."""

from collections import defaultdict
from collections.abc import Iterator

import orjson

from annotation import priorities
from annotation.formats.format import Format, Outgoing
from annotation.records import labels_of
from annotation.schemes.trec_is import TRACK_IDS


def write(export: Outgoing) -> Iterator[bytes]:
    by_topic: defaultdict[str, list[tuple[float, str, str]]] = defaultdict(list)
    for post in export.posts():
        if prediction := post.get("prediction"):
            score = prediction.get("priority_score")
            if score is None:
                chances = [prediction["scores"].get(name, 0) for name in export.actionable]
                score = priorities.chance_of_any(chances, export.multi_label)
            types = orjson.dumps([TRACK_IDS.get(name, name) for name in labels_of(prediction)])
            ending = f"{types.decode()}\ttocsin-v{prediction['model']}"
            topic = _one_word(post.get("event") or "") or export.name
            by_topic[topic].append((score, _one_word(post["id"]), ending))
    for topic, posts in by_topic.items():
        posts.sort(key=lambda post: -post[0])
        for rank, (score, id, ending) in enumerate(posts, 1):
            yield f"{topic}\tQ0\t{id}\t{rank}\t{score:.6f}\t{ending}\n".encode()


def _one_word(value: object) -> str:
    """The file has no way to quote a tab or a line break."""
    return "_".join(str(value).split())


RUN = Format(
    "TREC-IS run",
    write=write,
    suffix=".run.tsv",
    media_type="text/tab-separated-values; charset=utf-8",
    use="The model’s ranking and types, for the track’s scorer.",
    needs_predictions=True,
    needs_metadata=("event",),
)
