"""The formats of other annotation tools, against their own rules and not just against ours."""

import io
import json
import zipfile
from xml.etree import ElementTree

import pytest

from jobs.problem import Problem
from tests.annotation.files.test_tables import zipped

TEXT = "🌊🌊 Bridge collapsed, in Beira"
POST = {"id": "1", "text": TEXT, "label": "damage", "rationales": [[3, 19]]}


@pytest.mark.parametrize(
    "row",
    [
        {"id": 1, "text": TEXT, "cats": ["damage"], "entities": [[5, 21, "why"]], "Comments": []},
        {"id": 1, "text": TEXT, "label": [[5, 21, "damage"]]},
        {"id": 1, "data": TEXT, "label": [[5, 21, "damage"]]},
        {
            "id": 1,
            "text": TEXT,
            "entities": [{"label": "damage", "start_offset": 5, "end_offset": 21}],
            "relations": [],
        },
    ],
)
def test_doccano_counts_utf16_units(read, file, row):
    assert read(file("a.jsonl", [row])) == [POST]


def test_a_doccano_span_past_the_text_is_refused(read, file):
    with pytest.raises(Problem, match="outside its text"):
        read(file("a.jsonl", [{"text": TEXT, "label": [[5, 32, "damage"]]}]))


def test_a_doccano_zip_has_a_file_for_each_member(bring, exported):
    row = {"id": 1, "text": TEXT, "Comments": []}
    files = {
        f"{name}.jsonl": json.dumps(row | {"label": label})
        for name, label in [("ana", ["damage"]), ("bo", ["needs"]), ("cy", [])]
    }
    bring(zipped(files), "export.zip")
    [post] = exported(each_annotator=True)
    assert post["annotations"] == [
        {"annotator": "ana", "label": "damage"},
        {"annotator": "bo", "label": "needs"},
    ]


def test_label_studio_results_are_read_by_type_and_a_cancelled_one_is_a_skip(read, file):
    rating = {"type": "rating", "value": {"rating": 4}}
    results = [
        {"from_name": "topic", "type": "choices", "value": {"choices": ["damage"]}},
        {"from_name": "why", "type": "labels", "value": {"start": 3, "end": 19, "labels": ["Why"]}},
        rating,
    ]
    task = {
        "id": 1,
        "data": {"tweet": TEXT},
        "annotations": [
            {"completed_by": {"id": 4, "email": "ana@example.org"}, "result": results},
            {"completed_by": 5, "was_cancelled": True, "result": results},
        ],
        "predictions": [{"result": [{"type": "choices", "value": {"choices": ["needs"]}}]}],
    }
    assert read(file("a.json", json.dumps([task]))) == [
        POST | {"annotator": "ana@example.org", "other_results": [rating]}
    ]


def test_only_an_accepted_prodigy_task_is_a_label(read, file):
    task = {"text": TEXT, "_input_hash": 7, "accept": [2], "options": [{"id": 2, "text": "damage"}]}
    task["spans"] = [{"start": 3, "end": 19, "label": "WHY"}]
    rows = [
        task | {"meta": {"id": id}, "answer": answer}
        for id, answer in enumerate(["reject", "accept", "ignore"])
    ]
    assert read(file("a.jsonl", rows)) == [
        {"id": "0", "text": TEXT},
        POST,
        {"id": "2", "text": TEXT},
    ]


def test_prodigy_sessions_on_one_text_meet_on_one_post(bring, exported):
    task = {"text": TEXT, "_input_hash": 7, "answer": "accept", "label": "damage"}
    bring([task | {"_annotator_id": name} for name in ("ana", "bo")])
    [post] = exported(each_annotator=True)
    assert [each["annotator"] for each in post["annotations"]] == ["ana", "bo"]


def test_each_tool_gets_offsets_as_it_counts_them(bring, exported, written):
    bring([POST])
    assert exported("doccano") == [
        {"id": "1", "text": TEXT, "cats": ["damage"], "entities": [[5, 21, "rationale"]]}
    ]

    [task] = exported("prodigy")
    [span] = task["spans"]
    covered = task["tokens"][span["token_start"] : span["token_end"] + 1]
    assert [each["text"] for each in covered] == ["Bridge", "collapsed"]
    assert (span["start"], span["end"], task["accept"], task["answer"]) == (
        3,
        19,
        ["damage"],
        "accept",
    )

    [task] = json.loads(written("label-studio"))
    assert [each["value"] for each in task["annotations"][0]["result"]] == [
        {"choices": ["damage"]},
        {"start": 3, "end": 19, "text": "Bridge collapsed", "labels": ["rationale"]},
    ]


def test_the_label_studio_config_matches_the_tasks(bring, written):
    bring([POST | {"label": 'roads & "rail"'}])
    config = ElementTree.fromstring(written("label-studio-config"))
    for result in json.loads(written("label-studio"))[0]["annotations"][0]["result"]:
        control = config.find(f"*[@name='{result['from_name']}']")
        assert (control.tag.lower(), control.get("toName")) == (result["type"], result["to_name"])
        assert set(result["value"][result["type"]]) <= {each.get("value") for each in control}


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_eraser_evidences_are_token_ranges_of_its_documents(bring, written):
    bring([POST | {"split": "valid"}, {"text": "Not labelled"}])
    files = unzipped(written("eraser"))
    assert files["train.jsonl"] == files["test.jsonl"] == ""
    document, annotation = json.loads(files["docs.jsonl"]), json.loads(files["val.jsonl"])
    [[evidence]] = annotation["evidences"]
    tokens = document["document"].split(" ")
    assert tokens[evidence["start_token"] : evidence["end_token"]] == ["Bridge", "collapsed"]
    assert (annotation["classification"], evidence["docid"]) == ("damage", document["docid"])


def test_a_dataset_has_the_same_declared_columns_in_every_split(bring, written):
    bring([POST | {"split": "valid", "ward": 7}, {"text": "Not labelled", "split": "train"}])
    files = unzipped(written("datasets"))
    card = json.loads(files.pop("README.md").split("---")[1])
    assert {each["path"] for each in card["configs"][0]["data_files"]} == set(files)
    declared = [each["name"] for each in card["dataset_info"]["features"]]
    assert [list(json.loads(rows)) for rows in files.values()] == [declared, declared]
    assert json.loads(files["validation.jsonl"])["rationales"] == [[3, 19]]
