"""One well-formed file of each format, and the values that the fuzzer puts into them."""

import gzip
import io
import zipfile

import xlsxwriter

TEXT = "🌊 Bridge collapsed &amp; road shut"
WHEN = "2026-03-14T10:30:00Z"
_ANSWER = {"label": "damage", "rationales": [[2, 18]], "priority": "high", "annotator": "ana"}
_POST = {"id": "1", "text": TEXT, "created_at": WHEN, "author": "ana", "language": "en"}
_USER = {"id": "1", "username": "ana", "screen_name": "ana", "acct": "ana", "handle": "ana"}
_SPAN = {"start": 2, "end": 18, "label": "damage", "labels": ["why"]}
_SKY = {"text": TEXT, "createdAt": WHEN, "langs": ["en"]}
_V1 = {"id_str": "1", "full_text": TEXT, "created_at": WHEN, "lang": "en", "user": _USER}
_V2 = {"id": "1", "text": TEXT, "author_id": "1", "created_at": WHEN}
_TOOT = {"id": "1", "content": f"<p>{TEXT}</p>", "account": _USER, "created_at": WHEN}
_MESSAGE = {
    "id": 1,
    "type": "message",
    "date": WHEN,
    "date_unixtime": "1773484200",
    "from": "A",
    "from_id": "user1",
}
_RESULTS = [
    {"type": "choices", "value": {"choices": ["damage"]}},
    {"type": "labels", "value": _SPAN},
]

DOCUMENTS = [
    _POST | _ANSWER | {"split": "train", "repost_of_author": "bo", "place": {"town": ["Orlo"]}},
    _POST | {"annotations": [_ANSWER, {"labels": ["needs"], "rationales": "Bridge colapsed"}]},
    _V1 | {"retweeted_status": _V1},
    {
        "data": [_V2 | {"referenced_tweets": [{"type": "retweeted", "id": "1"}]}],
        "includes": {"users": [_USER], "tweets": [_V2]},
    },
    _TOOT | {"reblog": _TOOT | {"spoiler_text": "Flood", "url": "https://example.org/1"}},
    {"feed": [{"post": {"uri": "at://a/app.bsky.feed.post/1", "author": _USER, "record": _SKY}}]},
    {
        "did": "did:plc:a",
        "time_us": 1773484200000000,
        "commit": {"collection": "app.bsky.feed.post", "rkey": "1", "record": _SKY},
    },
    {
        "name": "Orlo",
        "type": "public_channel",
        "id": 7,
        "messages": [_MESSAGE | {"text": ["A ", {"text": "bridge"}]}],
    },
    {"id": 1, "data": {"text": TEXT}, "annotations": [{"completed_by": 4, "result": _RESULTS}]},
    {"text": TEXT, "spans": [_SPAN], "accept": ["damage"], "answer": "accept", "_input_hash": 1},
    {"id": 1, "text": TEXT, "cats": ["damage"], "entities": [[3, 19, "why"]], "Comments": []},
]
TABLE = [
    ["id", "text", "created_at", "label", "rationales", "priority", "place"],
    ["1", TEXT, "14/03/2026 10:30", "damage", "[[2, 18]]", "high", "Orlo"],
    ["2", "Need water", "46095.5", "['needs']", "Need [SEP] water", "", ""],
]
CHAT = [
    ["14/03/2026, 10:30", " - ", "Ana", ": ", TEXT],
    ["[14/03/2026, 10:31:00 pm", "] ", "Bo", ": ", "Need water"],
]

ENDLESS_ENTITY, ENDLESS_LIST = f"&#{'9' * 4400};", f"[0x{'f' * 4000}]"
TEXTS = [
    *[
        "",
        " ",
        "\0",
        "a\0b",
        "\ud83c",
        "\udc00a",
        "\ufeff",
        "\u202e",
        "İ",
        "ﷺ",
        "²",
        "٣",
        "%s",
        "\\",
    ],
    *['"', "'", "\r", "\n", "\x1f", "*", ":*", "&|!()", "NEAR(a b)", "RT @a: ", "@", "http://"],
    *["&#0;", "&#xd800;", ENDLESS_ENTITY, "<![", "<!--", "<a href=", "9" * 4400, "a" * 3000],
    *["1e999", "nan", "-1", "9.06E+17", "[[1e999, 2]]", ENDLESS_LIST, "[b'a', {1}, 1j]"],
    *["['\\0']", "['\\ud800']", "[" * 300, "0001-01-01T00:00+14:00", "9999-12-31T23:59-14:00"],
    *["31/02/2026", "1 Jan 2026 1:00 +99:99", "1 Jan 2026 1:00 XYZ", "../..", "=1+1"],
]
NUMBERS = [0, -1, 2**31, 2**63, -(2**63) - 1, 10**400, 1e308, 0.5, float("nan"), float("inf")]


def _zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("posts.csv"), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _workbook():
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(TABLE):
            sheet.write_row(number, 0, row)
    return file.getvalue()


_CSV = "id,text,label\n1,Bridge collapsed,damage\n2,Need water,needs\n"
FILES = {
    "a.csv": _CSV.encode("utf-16"),
    "a.json": b'{"posts": [{"id": 1, "text": "Bridge collapsed"}, {"text": "Need water"}]}',
    "a.csv.gz": gzip.compress(_CSV.encode(), mtime=0),
    "a.zip": _zipped(_CSV),
    "a.xlsx": _workbook(),
}
