"""The layout of the ERASER benchmark (DeYoung et al., 2020): labelled posts, cut into tokens."""

from collections.abc import Iterator

import orjson

from annotation import words
from annotation.formats import packing, tools
from annotation.formats.format import Format, Outgoing
from annotation.records import Fields, labels_of, one_per_annotation

_FILES = {"train": "train.jsonl", "valid": "val.jsonl", "test": "test.jsonl"}


def write(export: Outgoing) -> Iterator[bytes]:
    return packing.zipped(_pieces(export))


def _pieces(export: Outgoing) -> Iterator[tuple[str, bytes]]:
    yield from ((name, b"") for name in ("docs.jsonl", *_FILES.values()))
    for post in export.posts():
        answers = [(row, label) for row in one_per_annotation(post) for label in labels_of(row)]
        if not answers:
            continue
        id = post["id"]
        tokens = tools.tokens(
            post["text"], [s for row, _ in answers for s in row.get("rationales", [])]
        )
        document = {"docid": id, "document": " ".join(each.token for each in tokens)}
        yield "docs.jsonl", orjson.dumps(document) + b"\n"
        for number, (row, label) in enumerate(answers):
            covered = (words.overlapping(tokens, [span]) for span in row.get("rationales", []))
            evidences = [_evidence(id, tokens, each[0], each[-1] + 1) for each in covered if each]
            annotation = {
                "annotation_id": f"{id}:{number}" if len(answers) > 1 else id,
                "classification": label,
                "query": "What kind of information does this post give?",
                "query_type": None,
                "docids": [id],
                "evidences": [evidences] if evidences else [],
            }
            yield _FILES[post["split"]], orjson.dumps(annotation) + b"\n"


def _evidence(id: str, tokens: list[words.Word], start: int, end: int) -> Fields:
    return {
        "docid": id,
        "text": " ".join(each.token for each in tokens[start:end]),
        "start_token": start,
        "end_token": end,
        "start_sentence": 0,
        "end_sentence": 1,
    }


ERASER = Format(
    "ERASER",
    write=write,
    suffix=".eraser.zip",
    media_type="application/zip",
    use="For research on rationales. Labelled posts only.",
    needs_text=True,
    needs_splits=True,
    holds_predictions=False,
)
