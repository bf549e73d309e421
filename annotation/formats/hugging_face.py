"""A folder that `datasets.load_dataset` reads: a file for each split, and a card with the types.

Without the types, `datasets` guesses them from the first rows, and fails on the first rationale
that comes after a run of posts with none.
"""

from collections.abc import Iterator

import orjson

from annotation.formats import packing
from annotation.formats.format import Format, Outgoing
from annotation.records import POST_FIELDS, Fields, metadata_of, one_per_annotation

_SPLITS = {"train": "train", "valid": "validation", "test": "test"}
_STRINGS = (*POST_FIELDS, "priority", "annotator", "label_origin")
_SPANS = {"list": {"list": "int32"}}


def write(export: Outgoing) -> Iterator[bytes]:
    return packing.zipped(_pieces(export))


def _pieces(export: Outgoing) -> Iterator[tuple[str, bytes]]:
    label, kind = (
        ("labels", {"list": "string"}) if export.multi_label else ("label", {"dtype": "string"})
    )
    types: Fields = {name: {"dtype": "string"} for name in _STRINGS} | {
        label: kind,
        "rationales": _SPANS,
    }
    if export.has_hints:
        types["hint"] = {"dtype": "string"}
    types["created_at"] = {"dtype": "timestamp[us, tz=UTC]"}
    predicted: Fields = {}
    if export.has_predictions:
        predicted = {label: kind, "rationales": _SPANS, "priority_score": {"dtype": "float32"}}
    used = set()
    for post in export.posts():
        rest = {f"predicted_{name}": post.get("prediction", {}).get(name) for name in predicted}
        rest["metadata"] = orjson.dumps(metadata_of(post)).decode()
        used.add(split := _SPLITS[post["split"]])
        for row in one_per_annotation(post):
            yield (
                f"{split}.jsonl",
                orjson.dumps({name: row.get(name) for name in types} | rest) + b"\n",
            )

    types |= {f"predicted_{name}": each for name, each in predicted.items()}
    types["metadata"] = {"dtype": "string"}
    files = [
        {"split": split, "path": f"{split}.jsonl"} for split in _SPLITS.values() if split in used
    ]
    card = {
        "configs": [{"config_name": "default", "data_files": files}],
        "dataset_info": {"features": [{"name": name, **each} for name, each in types.items()]},
    }
    # JSON is also YAML.
    yield "README.md", b"---\n" + orjson.dumps(card, option=orjson.OPT_INDENT_2) + b"\n---\n"
    yield "README.md", b"Exported by Tocsin. Rationales are [start, end) in Unicode code points.\n"


DATASET = Format(
    "Hugging Face dataset",
    write=write,
    suffix=".dataset.zip",
    media_type="application/zip",
    use="A zipped folder for load_dataset.",
    needs_splits=True,
)
