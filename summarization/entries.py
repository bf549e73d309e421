"""One line of a briefing, as pages, documents and JSON give it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from typing import Any, NamedTuple

from annotation import masking, words
from annotation.models import Post, PostClass
from annotation.records import Answer, Record
from annotation.words import unescaped
from summarization.models import Line, Mark

_SPACE = re.compile(r"\s+")
_WHOLE_LINK = re.compile(r"(?i:https?)://[\w.-]+\.\w+[^\s…<>\"]*")


class Run(NamedTuple):
    text: str
    rationale: bool
    sub_event: bool


class Earlier(NamedTuple):
    """A value that a total had before."""

    measure: str
    value: int
    post: Post


@dataclass
class Entry:
    """A line, ready to be shown. If `masked`, it gives away no handle or phone number."""

    line: Line
    classes: list[PostClass]
    confirmed: bool  # a person gave it its class
    mark: Mark
    history: list[Earlier]
    masked: bool

    @property
    def post(self) -> Post:
        return self.line.post

    @property
    def source(self) -> str:
        return "" if self.masked else self.post.repost_of_author or self.post.author

    @property
    def history_by_measure(self) -> list[tuple[str, list[Earlier]]]:
        """The latest first."""
        grouped = groupby(self.history, key=lambda each: each.measure)
        return [(measure, list(own)[::-1]) for measure, own in grouped]

    @property
    def links(self) -> list[str]:
        text = self.post.text
        written = (unescaped(text[start:end]) for start, end in _links(text))
        found = dict.fromkeys(filter(_WHOLE_LINK.fullmatch, written))
        return [link for link in found if not (self.masked and masking.spans(link))]

    @property
    def runs(self) -> list[Run]:
        """The text on one line, without its links or a leading "RT @name:"."""
        text = self.post.text
        rationale = words.spans_of(text, self.line.rationale or ())
        sub_events = words.spans_of(text, self.line.sub_event_tokens)
        dropped = list(_not_prose(text))
        edits = masking.spans(text) if self.masked else []
        masks = [(each.start, each.end) for each in edits]
        stand_ins = {each.start: each.new for each in edits}
        cuts = sorted({0, len(text)}.union(*rationale, *sub_events, *dropped, *masks))

        def inside(at: int, spans: Sequence[words.Span]) -> bool:
            return any(start <= at < end for start, end in spans)

        pieces = [
            Run(
                stand_ins.get(start, "") if inside(start, masks) else text[start:end],
                inside(start, rationale),
                inside(start, sub_events),
            )
            for start, end in pairwise(cuts)
            if not inside(start, dropped)
        ]
        return [
            Run(_SPACE.sub(" ", unescaped("".join(piece.text for piece in own))), *style)
            for style, own in groupby(pieces, key=lambda piece: piece[1:])
        ]

    def as_json(self) -> dict[str, Any]:
        """The post in Tocsin's JSONL, its text unaltered, with what the briefing says of it."""
        post, line = self.post, self.line
        spans = None if line.rationale is None else words.spans_of(post.text, line.rationale)
        record = Record(
            id=post.external_id,
            text=post.text,
            created_at=post.created_at,
            author=post.author,
            repost_of_author=post.repost_of_author,
            language=post.spoken,
            answers=[Answer([each.name for each in self.classes], spans)],
        )
        history = [
            {
                "measure": each.measure,
                "value": each.value,
                "post": each.post.external_id,
                "created_at": each.post.created_at,
            }
            for each in self.history
        ]
        return {
            **post.metadata,
            **record.as_json(line.section.edition.briefing.project.multi_label),
            "confirmed": self.confirmed,
            "truth": self.mark.truth or "unverified",
            "pinned": self.mark.placement == Mark.Placement.PINNED,
            "reposts": line.reposts,
            "new": line.new,
            "history": history,
        }


def _links(text: str) -> Iterator[words.Span]:
    for start, end, token in words.split(text):
        if not token and text[start:end].lower().startswith("http"):
            yield start, end + text.startswith("…", end)


def _not_prose(text: str) -> Iterator[words.Span]:
    """Links with the space before them, and a leading "RT @name:"."""
    yield from ((len(text[:start].rstrip()), end) for start, end in _links(text))
    unread = list(takewhile(lambda word: not word.token, words.split(text)))
    if unread and text[unread[0].start : unread[0].end].upper() == "RT":
        yield 0, len(text) - len(text[unread[-1].end :].lstrip(": "))
