import json

import pytest

from annotation.reading import reader
from jobs.problem import Problem

POSTS = [
    {"id": "1", "text": "Bridge down 🌊", "place": {"ward": 7}},
    {"id": "2", "text": "No water"},
]


@pytest.mark.parametrize(
    "content",
    [
        POSTS,
        json.dumps(POSTS),
        json.dumps(POSTS, indent=2, ensure_ascii=False),
        json.dumps({"count": 2, "posts": POSTS}, indent=2),
        json.dumps({"posts": POSTS}),
        json.dumps({"data": POSTS}),
        "\n".join(json.dumps(post, indent=2) for post in POSTS),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
def test_lines_arrays_and_wrapped_arrays_give_the_same_posts(read, file, name, content):
    assert read(file(name, content)) == POSTS


def test_an_array_far_larger_than_the_buffer_is_read_whole(read, file):
    posts = [{"id": str(number), "text": "é🌊 " * (number % 90 + 1)} for number in range(4000)]
    assert read(file("a.json", json.dumps(posts))) == posts


def test_long_ids_as_json_numbers_stay_exact(read, file):
    ids = [1294030472427835393, 1294030472427835394, 10**25 + 1]
    posts = read(file("a.jsonl", [{"id": id, "text": "Bridge down"} for id in ids]))
    assert [post["id"] for post in posts] == list(map(str, ids))


def test_the_nan_that_pandas_writes_is_no_value(read, file):
    content = '{"id": 1.0, "text": "a", "label": NaN, "created_at": NaN, "rationales": null}'
    assert read(file("a.jsonl", content)) == [{"id": "1", "text": "a"}]


def test_absent_rationales_are_not_empty_ones(read, file):
    rows = [{"text": "a", "label": "x"}, {"text": "b", "label": "x", "rationales": []}]
    assert [post.get("rationales") for post in read(file("a.jsonl", rows))] == [None, []]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"text": "abc", "label": "x", "rationales": [[0, 4]]}', "lies outside its text"),
        ('{"text": "abc", "label": "x", "rationales": [[2, 1]]}', "is reversed"),
        ('{"text": "abc", "label": "x", "rationales": [[1, 1]]}', "is empty"),
        ('{"text": "abc", "label": "x", "rationales": [0, 2]}', "0 is not a span"),
        ('{"text": "abc", "split": "later"}', "The split “later” is not one of"),
        ('{"text": "abc", "created_at": "soon"}', "“soon” is not a date"),
        ('{"text": ["a"]}', "The text should be one value"),
        ('{"text": "a\\u0000"}', "NUL character at position 1"),
        ('{"text": "ab\\ud83c"}', "half of an emoji"),
        ('{"text": "a", "note": {"b": "\\u0000"}}', "metadata has a NUL"),
        ('{"text": "abc"', "not valid JSON"),
        ("7", "should be an object"),
    ],
)
def test_a_bad_row_is_refused_with_its_line_and_cause(read, file, row, cause):
    path = file("a.jsonl", f'{{"text": "fine"}}\n\n{row}\n')
    with pytest.raises(Problem, match=f"a.jsonl, line 3: .*{cause}"):
        read(path)
    posts = read(path, skip_refused=True)
    assert (len(posts), posts.report.refusals[0]["where"]) == (1, "line 3")


@pytest.mark.parametrize(
    "content", ['[{"text": "a"},\n{"text": "b"', '[{"text": "a"}\n', '[\n{"a" 1}]']
)
def test_a_broken_array_names_its_line(read, file, content):
    with pytest.raises(Problem, match=r"not valid JSON.* line 2"):
        read(file("a.json", content))


@pytest.mark.parametrize(
    ("name", "content"), [("a.json", "[]"), ("a.jsonl", ""), ("a.csv", "text\n")]
)
def test_a_file_with_no_posts_is_an_error(read, file, name, content):
    with pytest.raises(Problem, match=r"empty|no posts"):
        read(file(name, content))


def test_rows_without_text_are_counted_and_never_fatal(read, file):
    posts = read(file("a.jsonl", [{"text": " "}, {"id": "1"}, {"text": None}, {"text": "a"}]))
    assert (len(posts), posts.report.without_text) == (1, 3)


def test_two_texts_under_one_id_are_both_kept(read, file):
    posts = read(file("a.jsonl", [{"id": "1", "text": text} for text in "abb"]))
    assert posts[0]["id"] == "1" != posts[1]["id"] == posts[2]["id"]
    assert [note.examples for note in posts.report.notes.values()] == [["line 2", "line 3"]]


def test_reading_without_storing_keeps_every_row_in_order(file):
    rows = [{"id": "1", "text": "b"}, {"id": "2", "text": ""}, {"id": "1", "text": "a"}]
    records = reader.read(file("a.jsonl", rows))
    assert [{"id": each.id, "text": each.text} for each in records] == rows


def test_other_fields_beside_text_are_metadata_and_never_guessed_to_be_labels(read, file):
    row = {"id": "1", "text": "Bridge down", "category": "news"}
    path = file("a.jsonl", [row])
    assert read(path) == [row]
    assert read(path, columns={"label": "category"})[0]["label"] == "news"
