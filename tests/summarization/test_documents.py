"""What leaves Tocsin: Markdown, Word, and the command's output."""

import io

import docx
import orjson
import pytest
from click.testing import CliRunner
from django.urls import reverse
from markdown_it import MarkdownIt

from annotation import ingest
from summarization import documents
from summarization.reading import CAUTION, Reading
from tests import story
from tocsin import cli

PLEA = "RT @ana: Call @ben on +63 917 555 0123, we need water for 1,200 people https://x.com/ana/1"


@pytest.fixture
def summarize(project):
    return lambda *options: CliRunner().invoke(cli.main, ["summarize", "flood", *map(str, options)])


def as_html(reading):
    return MarkdownIt().render(documents.markdown(documents.outline(reading)).decode())


@pytest.mark.parametrize("format", documents.FORMATS)
def test_handles_and_phone_numbers_are_masked_unless_asked_for(api, first, post, brief, format):
    post(PLEA, "needs", marked="0123, we need water", author="carla", repost_of_author="ana")
    address = reverse("api:document", args=["flood", brief().edition.pk])

    def downloaded(**query):
        response = api(first).get(address, {"format": format, **query})
        assert 'attachment; filename="flood-briefing-' in response["Content-Disposition"]
        if format == "markdown":
            return response.text.replace("*", "").replace("\\", "")
        return "\n".join(
            each.text for each in docx.Document(io.BytesIO(response.content)).paragraphs
        )

    masked = downloaded()
    assert "Call @user on [phone], we need water for 1,200 people" in masked
    assert not any(private in masked for private in ("ana", "ben", "carla", "917", "0123"))
    assert CAUTION in masked
    assert "Call @ben on +63 917 555 0123" in downloaded(personal=True)
    assert "ana, post b0" in downloaded(personal=True)


@pytest.mark.parametrize("format", documents.FORMATS)
def test_a_client_may_ask_for_the_type_that_the_schema_gives(api, first, post, brief, format):
    post(PLEA)
    address = reverse("api:document", args=["flood", brief().edition.pk])
    wanted = documents.FORMATS[format].content_type
    response = api(first).get(address, {"format": format}, headers={"Accept": wanted})
    assert (response.status_code, response["Content-Type"]) == (200, wanted)


def test_every_line_says_when_how_often_from_where_and_who_classed_it(post, brief):
    post("Roads &amp; bridges are\r\n\r\nwashed away https://example.org/a.", marked="washed away")
    page = as_html(brief())
    assert "Roads &amp; bridges are <strong>washed away</strong>" in page
    assert "1 Mar 2026, 00:00 · post b0 · 0 reposts · Damage (classed by a person)" in page
    assert '<a href="https://example.org/a">' in page


@pytest.mark.parametrize(
    "text",
    [
        "# Bridge <script>alert(1)</script> down",
        "1. Bridge ![down](x) [here](javascript:x)",
        "- *Bridge* `is` __down__ &amp;lt; here\\",
        "> Bridge\n\n# down",
    ],
)
def test_a_post_stays_text_in_markdown(post, brief, text):
    post(text)
    [item] = as_html(brief()).split("<li>")[1:]
    line = item.split("<br />")[0]
    assert "<" not in line.replace("<p>", "")
    assert text.split()[0].replace(">", "&gt;") in line


def test_word_takes_a_post_with_control_characters(post, brief):
    post("Bridge \x07collapsed \x1b in Orlo", marked="Bridge")
    file = docx.Document(io.BytesIO(documents.word(documents.outline(brief()))))
    assert [run.text for each in file.paragraphs for run in each.runs if run.bold] == ["Bridge"]


def test_the_command_gives_posts_in_tocsins_jsonl_within_the_limit(project, summarize):
    records = {each.id: each for each in story.records(60)}
    ingest.store(project, list(records.values()))
    result = summarize("--label", "needs", "--since", "2026-03-02", "--words", 40, "--json")
    posts = orjson.loads(result.stdout)["posts"]
    assert 30 < sum(len(each["text"].split()) for each in posts) <= 40
    for each in posts:
        record = records[each["id"]]
        assert each.items() >= {"text": record.text, "label": "needs"}.items()
        assert each["rationales"] == [list(record.answers[0].rationales[0])]
        assert each["created_at"] >= "2026-03-02"


def test_the_command_explains_an_empty_briefing_and_refuses_bad_options(post, summarize):
    post(PLEA)
    empty = summarize("--until", "2020-01-01", "--json")
    assert (empty.exit_code, orjson.loads(empty.stdout)["posts"]) == (0, [])
    assert "No post is in this window" in empty.stderr
    for options in (["--weight", "needs"], ["--label", "fire"], ["--since", "noon"]):
        refused = summarize(*options)
        assert (refused.exit_code, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)


def test_the_command_saves_editions_and_writes_files(project, post, summarize, tmp_path):
    post(PLEA)
    assert "[phone" in summarize("--save", "Daily").stdout
    post("The old bridge collapsed at Orlo")
    summarize("--save", "Daily", "--new", "--output", tmp_path / "daily.docx")
    assert docx.Document(tmp_path / "daily.docx").paragraphs[0].text == "Flood: Daily"
    editions = project.briefings.get(name="Daily").editions.all()
    assert [[e.post.external_id for e in Reading(each).entries] for each in editions] == [
        ["b1"],
        ["b0"],
    ]
