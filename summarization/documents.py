"""A briefing as a document to forward: one outline, written as Markdown or for Word."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from django.utils.text import slugify

from annotation import masking
from jobs.english import counted
from summarization.entries import Entry, Run
from summarization.reading import CAUTION, Chapter, Reading, posts_of

MASKED = "Handles, e-mail addresses and phone numbers are masked."
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>~|$]|&(?=#?\w+;)")
_MARKDOWN_BLOCK = re.compile(r"^(\d*)([#+=-]|(?<=\d)[.)](?=\s|$))")
_NOT_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")


class Item(NamedTuple):
    runs: Sequence[Run]
    details: Sequence[str]
    links: Sequence[str] = ()


class Part(NamedTuple):
    heading: str
    items: Sequence[Item]


class Outline(NamedTuple):
    title: str
    preface: Sequence[str]
    parts: Sequence[Part]
    notes: Sequence[str]


class Format(NamedTuple):
    title: str
    suffix: str
    content_type: str
    write: Callable[[Outline], bytes]


def outline(reading: Reading) -> Outline:
    edition = reading.edition
    facts = f"{reading.window}. Chosen from {counted(edition.posts, 'post')} on "
    preface = [f"{facts}{reading.time(edition.written_at)}.", CAUTION]
    if edition.recipe.only_new and edition.previous_at:
        preface.append(f"Only what is new since {reading.time(edition.previous_at)}.")
    parts = [
        Part(chapter.heading, items)
        for chapter in reading.chapters
        if (items := list(_items(reading, chapter)))
    ]
    notes = [*reading.notes, reading.proof]
    if reading.masked and parts:
        notes.append(MASKED)
    title = f"{edition.briefing.project}: {edition.briefing}"
    return Outline(title, preface, parts, list(filter(None, notes)))


def file_name(reading: Reading, suffix: str) -> str:
    briefing = reading.edition.briefing
    written = reading.edition.written_at.astimezone(briefing.project.zone)
    name = slugify(f"{briefing.project} {briefing}", allow_unicode=True)
    return f"{name}-{written:%Y-%m-%d-%H%M}.{suffix}"


def markdown(document: Outline) -> bytes:
    blocks = [f"# {_escaped(document.title)}", *map(_escaped, document.preface)]
    for heading, items in document.parts:
        blocks += [f"## {_escaped(heading)}"] if heading else []
        for runs, details, links in items:
            text = "".join(
                f"**{_escaped(text)}**" if bold else _escaped(text) for text, bold in _bold(runs)
            )
            text = _MARKDOWN_BLOCK.sub(r"\1\\\2", text.strip())
            about = [f"*{_escaped(' · '.join(details))}*", *(f"<{link}>" for link in links)]
            blocks.append(f"- {text}  \n  {' '.join(about)}")
    return ("\n\n".join([*blocks, *map(_escaped, document.notes)]) + "\n").encode()


def word(document: Outline) -> bytes:
    import docx  # slow to import, and seldom wanted
    from docx.shared import Pt, RGBColor

    def plain(text: str) -> str:
        return _NOT_XML.sub(" ", text)

    file = docx.Document()
    file.core_properties.title = plain(document.title)
    file.core_properties.author = file.core_properties.comments = ""
    file.styles["Normal"].font.name = "Calibri"
    file.add_heading(plain(document.title), 0)
    for sentence in document.preface:
        file.add_paragraph(plain(sentence))
    for heading, items in document.parts:
        if heading:
            file.add_heading(plain(heading), 1)
        for runs, details, links in items:
            paragraph = file.add_paragraph(style="List Bullet")
            paragraph.paragraph_format.keep_together = True
            for run in runs:
                written = paragraph.add_run(plain(run.text))
                written.bold, written.underline = run.rationale, run.sub_event
            small = paragraph.add_run("\n" + plain(" · ".join([*details, *links]))).font
            small.size, small.color.rgb = Pt(8.5), RGBColor(0x5B, 0x60, 0x68)
    for note in document.notes:
        file.add_paragraph().add_run(plain(note)).italic = True
    file.save(buffer := io.BytesIO())
    return buffer.getvalue()


_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
FORMATS = {
    "markdown": Format("Markdown", "md", "text/markdown; charset=utf-8", markdown),
    "word": Format("Word", "docx", _DOCX, word),
}


def _items(reading: Reading, chapter: Chapter) -> Iterator[Item]:
    for entry in chapter.entries:
        yield Item(entry.runs, list(details_of(reading, entry)), entry.links)
    for each in chapter.section.sub_events.all():
        # Two words say little by themselves, so the first of their posts stands beside them.
        texts = [each.name, "".join(f": {post.text}" for post in posts_of(each)[:1])]
        name, example = map(masking.mask, texts) if reading.masked else texts
        runs = [Run(name, rationale=True, sub_event=False), Run(example, False, False)]
        yield Item(runs, [counted(each.posts, "post")])


def details_of(reading: Reading, entry: Entry) -> Iterator[str]:
    if entry.mark.truth:
        yield entry.mark.truth.upper()
    if entry.line.new:
        yield "New"
    yield reading.time(entry.post.created_at) if entry.post.created_at else "No time"
    post_id = entry.post.external_id
    if reading.masked and "://" in post_id:  # a link, which leads through its author's account
        post_id = post_id.rpartition("/")[2]
    yield ", ".join(filter(None, [entry.source, f"post {post_id}"]))
    yield counted(entry.line.reposts, "repost")
    if entry.classes:
        by = "classed by a person" if entry.confirmed else "classed by the model"
        yield f"{', '.join(each.title for each in entry.classes)} ({by})"
    for measure, values in entry.history_by_measure:
        yield "Earlier: " + ", ".join(
            f"{each.value:,} {measure} ({reading.time(each.post.created_at)})"
            for each in values
            if each.post.created_at
        )


def _bold(runs: Sequence[Run]) -> Iterator[tuple[str, bool]]:
    """Markdown has one kind of emphasis to spare, and two that touch would cancel out."""
    for bold, own in groupby(runs, key=lambda run: run.rationale):
        yield "".join(run.text for run in own), bold


def _escaped(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(text.splitlines()))
