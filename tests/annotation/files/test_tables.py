"""CSV, Excel and plain text, as people and their programs save them."""

import gzip
import io
import zipfile
from datetime import datetime

import pytest
import xlsxwriter

from annotation.reading import checking
from jobs.problem import Problem

POSTS = [
    {"id": "1", "text": "Le pont s’est effondré, près de l’école", "label": "damage"},
    {"id": "2", "text": 'She said "no water"\r\nsince  Monday; hurry', "label": "needs"},
]
CLEAN = (
    'id,text,label\r\n1,"Le pont s’est effondré, près de l’école",damage\r\n'
    '2,"She said ""no water""\r\nsince  Monday; hurry",needs\r\n'
)


def separated(by):
    return CLEAN.replace(",text,", f"{by}text{by}").replace(',"', f'{by}"').replace('",', f'"{by}')


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


SAVED = {
    "clean": ("a.csv", CLEAN.encode()),
    "Excel's CSV UTF-8": ("a.csv", CLEAN.encode("utf-8-sig")),
    "Excel's Unicode text": ("a.txt", separated("\t").encode("utf-16")),
    "Windows CSV": ("a.CSV", CLEAN.encode("cp1252")),
    "semicolons": ("a.csv", separated(";").encode()),
    "spaces after commas": ("a.csv", separated(", ").encode()),
    "a title row": ("a.csv", f"Posts, day 2\r\n\r\n{CLEAN}".encode()),
    "Excel's separator line": ("a.csv", f"sep=;\r\n{separated(';')}".encode()),
    "blank rows": ("a.csv", CLEAN.replace("\n2", "\n\r\n,,\r\n2").encode() + b"  \r\n"),
    "two files joined": ("a.csv", CLEAN.replace("\n2", "\nid,text,label\r\n2").encode()),
    "no extension": ("posts", CLEAN.encode()),
    "gzipped": ("a.csv.gz", gzip.compress(CLEAN.encode())),
    "zipped on a Mac": ("a.zip", zipped({"d/a.csv": CLEAN, "__MACOSX/d/._a.csv": b"\0"})),
    "Excel": ("a.xlsx", workbook(one=[["Day 2"], [], [*POSTS[0]], *map(dict.values, POSTS)])),
}


@pytest.mark.parametrize(("name", "content"), SAVED.values(), ids=SAVED)
def test_every_way_of_saving_gives_the_same_posts(read, file, name, content):
    assert read(file(name, content)) == POSTS


@pytest.mark.parametrize("name", ["Tweet Text", " tweet", "full_text", "message", "TEXT "])
def test_the_text_column_is_found_by_its_usual_names(read, file, name):
    [post] = read(file("a.csv", f"place,{name}\nOrlo,Bridge down\n"))
    assert (post["text"], post["place"]) == ("Bridge down", "Orlo")


def test_an_unknown_text_column_is_an_error_that_lists_the_columns_and_can_be_named(read, file):
    path = file("a.csv", "id,ref,what happened\n1,A7,Bridge down\n")
    with pytest.raises(Problem, match="“id”, “ref”, “what happened”"):
        read(path)
    with pytest.raises(Problem, match="no column “what” for text"):
        read(path, columns={"text": "what"})
    assert read(path, columns={"text": "What Happened", "id": "ref"}) == [
        {"id": "A7", "text": "Bridge down", "original_id": "1"}
    ]


def test_a_column_that_only_has_a_fields_name_can_be_kept_as_metadata(read, file):
    path = file("a.csv", "id,text,priority\n1,Bridge down,P2\n")
    with pytest.raises(Problem, match=r"row 2: The priority “P2” is not one of .*low"):
        read(path)
    assert read(path, columns={"priority": ""})[0]["original_priority"] == "P2"


def test_a_single_column_keeps_its_commas(read, file):
    posts = read(file("a.csv", "text\nBridge down, road shut\nNo water, no food\n"))
    assert [post["text"] for post in posts] == ["Bridge down, road shut", "No water, no food"]


def test_quotation_marks_are_text_where_tabs_separate_and_nothing_is_quoted(read, file):
    posts = read(file("a.tsv", 'id\ttext\n1\t"Run, he said\n2\tA 5" crack\n3\t"Go" now\n'))
    assert [post["text"] for post in posts] == ['"Run, he said', 'A 5" crack', '"Go" now']


def test_an_open_quotation_mark_does_not_swallow_the_rows_after_it(read, file):
    with pytest.raises(Problem, match="starts at line 3 has a quotation mark"):
        read(file("a.csv", 'id,text\n1,Fine\n2,"Bridge down\n3,No water\n'))


def test_a_row_with_more_cells_than_columns_is_refused_not_cut(read, file):
    with pytest.raises(Problem, match="row 3: It has 3 cells under 2 column names"):
        read(file("a.csv", "id,text\n1,Fine\n2,Bridge down, road shut\n"))


def test_ids_lose_the_quote_marks_that_guard_them(read, file):
    posts = read(file("a.csv", "id,text\n'592300000000000017',a\n592326564110585857',b\n007,c\n"))
    assert [post["id"] for post in posts] == ["592300000000000017", "592326564110585857", "007"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,text\n9.06E+17,Bridge down\n9.06E+17,No water\n"),
        ("a.xlsx", workbook(one=[["id", "text"], [9.06e17, "Bridge down"], [9.06e17, "No water"]])),
    ],
    ids=["csv", "excel"],
)
def test_posts_whose_ids_a_spreadsheet_rounded_are_kept_and_the_damage_is_named(
    read, file, name, content
):
    posts = read(file(name, content))
    assert len({post["id"] for post in posts}) == 2
    assert posts.report.notes[checking.ROUNDED_ID].examples == ["row 2", "row 3"]


def test_every_sheet_with_posts_is_read_and_the_others_are_named(read, file):
    noon = datetime(2026, 3, 1, 12)  # noqa: DTZ001
    content = workbook(
        Key=[["code", "meaning"]],
        Monday=[["id", "text", "date"], [1, "Bridge down", noon]],
        Tuesday=[["Message", "id"], [112, 2]],
    )
    posts = read(file("a.xlsx", content), time_zone="Asia/Manila")
    assert posts == [
        {"id": "1", "text": "Bridge down", "created_at": "2026-03-01T04:00:00Z"},
        {"id": "2", "text": "112"},
    ]
    assert ["sheet Key"] in [note.examples for note in posts.report.notes.values()]


def test_plain_text_is_a_post_to_a_line(read, file):
    posts = read(file("a.txt", "[urgent] Bridge down, road shut\r\n\r\n No  water\r\n"))
    assert [post["text"] for post in posts] == ["[urgent] Bridge down, road shut", " No  water"]


def test_utf8_that_starts_late_in_a_file_is_not_garbled(read, file):
    posts = read(file("a.txt", ("x" * 999 + "\n") * 2200 + "Près de l’école\n"))
    assert posts[-1]["text"] == "Près de l’école"


def test_an_encoding_can_be_named_and_a_wrong_one_is_an_error(read, file):
    path = file("a.csv", "text\nМост\n", "cp1251")
    assert read(path, encoding="cp1251")[0]["text"] == "Мост"
    with pytest.raises(Problem, match="Not all of this file is utf-8"):
        read(path, encoding="utf-8")


@pytest.mark.parametrize(
    ("snippets", "marked"),
    [
        ("12 dead [SEP]bridge is down", ["bridge is down", "12 dead"]),
        ("12 dead\nRoads &amp; rail", ["12 dead", "Roads &amp; rail"]),
        ("roads & rail shut", ["Roads &amp; rail  shut"]),
        ("the brige is down", ["The bridge is down"]),
        ("bridge down", ["bridge", "down"]),
        ("[[4, 10]]", ["bridge"]),
    ],
)
def test_rationales_given_as_snippets_are_found_even_if_retyped(read, file, snippets, marked):
    text = "The bridge is down, 112 hurt, 12 dead. Roads &amp; rail  shut"
    header = "tweet_id,tweet_text,corrected_label,informative_content"
    [post] = read(file("a.csv", f'{header}\n1\',"{text}",damage,"{snippets}"\n'))
    assert [text[start:end] for start, end in post["rationales"]] == marked


def test_a_snippet_that_is_not_in_its_post_is_named_and_the_label_kept(read, file):
    posts = read(file("a.csv", "id,text,label,rationale\n1,Bridge down,damage,send water\n"))
    assert posts == [{"id": "1", "text": "Bridge down", "label": "damage"}]
    assert posts.report.notes[checking.LOST_SNIPPET].examples == ["row 2"]


@pytest.mark.parametrize("cell", ["a;b", "a | b", '"a, b"', "\"['a', 'b']\"", '"[""a"",""b""]"'])
def test_several_classes_in_one_cell(read, file, cell):
    assert read(file("a.csv", f"id,text,labels\n1,Bridge down,{cell}\n"))[0]["labels"] == ["a", "b"]
