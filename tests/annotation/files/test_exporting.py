import csv
import io

import pytest
from python_calamine import CalamineWorkbook

from annotation import exports, masking, saving
from annotation.models import Role
from jobs.problem import Problem
from tests import story
from tests.annotation.files.test_tools import unzipped
from tests.conftest import join


def test_two_people_labelled_three_posts_and_a_third_exports(project, first, second, exported):
    damage, needs, _ = project.active_classes()
    for post in story.add(project, "Bridge down", "Road gone", "Roof off"):
        saving.save(first, post, [needs], [(0, 4)])
        saving.save(second, post, [damage])
    saving.save(join(project, "skipper", Role.ANNOTATOR), post, [])
    assert [post["annotations"] for post in exported(each_annotator=True)] == 3 * [
        [
            {
                "annotator": "first",
                "label": "needs",
                "rationales": [[0, 4]],
                "label_origin": "typed",
            },
            {"annotator": "second", "label": "damage", "label_origin": "typed"},
        ]
    ]
    assert [(post["label"], post.get("rationales")) for post in exported()] == 3 * [
        ("damage", None)
    ]


def test_a_repost_has_the_settled_label_at_its_own_offsets(project, first, exported):
    post, _ = story.add(project, "🌊 Bridge down", "RT @ana: 🌊 bridge  down http://t.co/x")
    saving.save(first, post, project.active_classes()[:1], [(2, 13)], priority="high")
    assert [(each["rationales"], each["priority"]) for each in exported()] == [
        ([[2, 13]], "high"),
        ([[11, 23]], "high"),
    ]


def test_a_ruling_on_a_repost_stands_in_the_export(project, manager, bring, exported):
    bring([{"text": "Bridge down", "label": "damage", "rationales": [[0, 6]], "priority": "low"}])
    [repost] = story.add(project, "RT @ana: Bridge down")
    saving.save(
        manager, repost, project.active_classes()[:1], [(16, 20)], ruling=True, priority="high"
    )
    assert [(each["rationales"], each["priority"]) for each in exported()] == [
        ([[7, 11]], "high"),
        ([[16, 20]], "high"),
    ]


def test_a_priority_without_a_class_survives(bring, exported):
    rows = [{"id": "1", "text": "Bridge down", "priority": "critical"}]
    bring(rows)
    assert exported() == rows


def test_every_page_is_exported_once(project, exported, monkeypatch):
    monkeypatch.setattr(exports, "PAGE", 2)
    story.add(project, *"abcde")
    assert [post["text"] for post in exported()] == list("abcde")


def test_formulas_stay_text_in_a_spreadsheet_and_ids_stay_exact(bring, written):
    texts = ["=cmd|' /C calc'!A0", "+1", "@ana help", "-2", "\t=1", "<script>alert(1)</script>"]
    bring(
        [
            {"id": 1294030472427835393 + n, "text": text, "note": text}
            for n, text in enumerate(texts)
        ]
    )
    rows = list(csv.DictReader(io.StringIO(written("csv").decode("utf-8-sig"))))
    assert (
        [row["text"] for row in rows]
        == [row["note"] for row in rows]
        == [*(f"'{each}" for each in texts[:5]), texts[5]]
    )

    workbook = written("excel")
    cells = (
        CalamineWorkbook.from_filelike(io.BytesIO(workbook))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert [row[:2] for row in cells[1:]] == [
        [str(1294030472427835393 + n), text] for n, text in enumerate(texts)
    ]
    assert "<f>" not in unzipped(workbook)["xl/worksheets/sheet1.xml"]


def test_pseudonyms_are_consistent_and_spans_stay_on_their_words(bring, exported):
    text = "RT @Ana_B: call +63 917 555 0142 or ana@example.org, 🌊 12 dead at x.com/ana_b/status/1"
    marked = ["call +63 917", "12 dead"]
    spans = [[text.index(each), text.index(each) + len(each)] for each in marked]
    bring(
        [
            {
                "text": text,
                "author": "bo",
                "repost_of_author": "ana_b",
                "url": "x.com/bo",
                "label": "needs",
                "rationales": spans,
                "annotator": "Cy Dale",
            }
        ]
    )
    [post] = exported(pseudonymise=True, each_annotator=True)
    assert not [
        each
        for each in ("ana_b", "ana@", "555 0142", "'bo'", "/bo", "dale")
        if each in str(post).lower()
    ]
    assert post["text"].count(post["repost_of_author"]) == 2
    first, second = (post["text"][start:end] for start, end in post["annotations"][0]["rationales"])
    assert (first, second) == (" ".join(post["text"].split()[2:4]), "12 dead")


@pytest.mark.parametrize(
    "number",
    [
        "+977-9841234567",
        "(02) 8911 1406",
        "0917.555.0142",
        "555-0142",
        "09175550142",
        "٠٧٩١٢٣٤٥٦٧",
        "+1 (415) 555-0142",
        "01 23 45 67 89",
    ],
)
def test_phone_numbers_are_masked(number):
    assert masking.mask(f"Call {number}, now. Tel.{number}") == "Call [phone], now. Tel.[phone]"


@pytest.mark.parametrize(
    "figure",
    [
        "112",
        "1,200,000",
        "1 200 000",
        "2000000",
        "2026-03-14 18:30",
        "14.03.2026",
        "27.7172 85.3240",
        "14.599512, 120.984222",
        "3000-4000",
        "M7.8 @ 10km",
    ],
)
def test_emergency_numbers_counts_dates_and_coordinates_are_not(figure):
    assert masking.mask(f"At {figure} now") == f"At {figure} now"


def test_ids_only_leaves_out_what_people_wrote(bring, exported, written):
    kept = {"id": "1", "label": "damage", "rationales": [[0, 6]]}
    bring([kept | {"text": "Bridge down", "author": "ana", "original": "Pont effondré"}])
    assert exported(ids_only=True) == [kept]
    assert not [
        each for each in (b"Bridge", b"ana", b"Pont") if each in written("csv", ids_only=True)
    ]
    with pytest.raises(Problem, match="needs the text"):
        written("doccano", ids_only=True)
