"""An edition as it is read today: with the marks and corrections made since it was written."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from annotation import masking, words
from annotation.models import Post, PostClass
from annotation.records import Answer, Record
from summarization.models import Edition, Line, Mark, Section, SubEvent
from summarization.summarizers import terms

CAUTION = (
    "These are posts by the public, quoted as they were written. "
    "They are unverified unless a line says otherwise."
)

_LINK = re.compile(r"\s*(?i:https?://)[!-~]*…?")
_REPOST = re.compile(r"(?:\s*RT\s+@\S+)+\s*", re.IGNORECASE)
_WHOLE_LINK = re.compile(r"(?i:https?)://[\w.-]+\.\w+/?[^\s…<>\"]*(?<![.,;:)])(?=[.,;:)]?(?:\s|$))")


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
        found = dict.fromkeys(map(html.unescape, _WHOLE_LINK.findall(self.post.text)))
        return [link for link in found if not (self.masked and masking.spans(link))]

    @property
    def runs(self) -> list[Run]:
        """The text on one line, without its links or a leading "RT @name:"."""
        text = self.post.text
        rationale = words.spans_of(text, self.line.rationale or ())
        sub_events = words.spans_of(text, self.line.sub_event_tokens)
        dropped = [match.span() for match in (_REPOST.match(text), *_LINK.finditer(text)) if match]
        masks = masking.spans(text) if self.masked else []
        spans = [*rationale, *sub_events, *dropped, *masks]
        cuts = sorted({0, len(text)}.union(*(span[:2] for span in spans)))

        def inside(at: int, own: Sequence[Sequence[Any]]) -> bool:
            return any(span[0] <= at < span[1] for span in own)

        stand_ins = {start: stand_in for start, _, stand_in in masks}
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
            Run(" ".join(f".{html.unescape(''.join(p.text for p in own))}.".split())[1:-1], *style)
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
            language=post.language,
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


@dataclass
class Chapter:
    section: Section
    heading: str
    entries: list[Entry]

    @property
    def words(self) -> int:
        return sum(terms.word_count(each.post.text) for each in self.entries)

    @property
    def mix(self) -> list[tuple[PostClass, int]]:
        """How many lines each class has."""
        return Counter(each for entry in self.entries for each in entry.classes).most_common()


@dataclass
class Reading:
    edition: Edition
    masked: bool = False

    @cached_property
    def chapters(self) -> list[Chapter]:
        project = self.edition.briefing.project
        sections = self.edition.sections.select_related("post_class").prefetch_related(
            "lines__post__wording__label", "lines__post__wording__mark__judged_by", "sub_events"
        )
        every = project.classes.select_related("merged_into")
        today = {each.pk: each.merged_into or each for each in every}
        lines = [line for section in sections for line in section.lines.all()]
        cited = project.posts.filter(pk__in=[e["post"] for line in lines for e in line.history])
        barred = project.marks.filter(Mark.BARRING).values("pk")
        earlier = cited.exclude(wording__in=barred).in_bulk()

        def entries(section: Section) -> Iterator[Entry]:
            for line in section.lines.all():
                label = getattr(line.post.wording, "label", None)
                mark = getattr(line.post.wording, "mark", None) or Mark()
                history = [
                    Earlier(each["measure"], each["value"], earlier[each["post"]])
                    for each in line.history
                    if each["post"] in earlier
                ]
                classes = list(dict.fromkeys(today[pk] for pk in (label or line).classes))
                if not mark.bars:
                    yield Entry(line, classes, bool(label), mark, history, self.masked)

        return [Chapter(each, self._heading(each), list(entries(each))) for each in sections]

    @property
    def entries(self) -> list[Entry]:
        return [entry for chapter in self.chapters for entry in chapter.entries]

    @property
    def notes(self) -> list[str]:
        """The edition's, and those of every section."""
        of_sections = (note for chapter in self.chapters for note in chapter.section.notes)
        return list(dict.fromkeys([*self.edition.notes, *of_sections]))

    @property
    def gap(self) -> float:
        return max((chapter.section.gap for chapter in self.chapters), default=0)

    @property
    def proof(self) -> str:
        if not self.gap:
            return ""
        share = f"{max(self.gap, 0.001):.1%}"
        return f"This choice of posts is not proven best: another might cover up to {share} more."

    @property
    def window(self) -> str:
        since, until = self.edition.since, self.edition.until
        zone = self.edition.briefing.project.time_zone
        if since and until:
            return f"{self.span(since, until)} ({zone})"
        if moment := since or until:
            return f"{'Since' if since else 'Until'} {self.time(moment)} ({zone})"
        return f"The whole event ({zone})"

    def _heading(self, section: Section) -> str:
        if section.post_class:
            return section.post_class.title
        if self.edition.recipe.view == "timeline" and section.start and section.end:
            return self.span(section.start, section.end)
        return ""

    def time(self, moment: datetime) -> str:
        local = moment.astimezone(self.edition.briefing.project.zone)
        return f"{local.day} {local:%b %Y, %H:%M}"

    def span(self, start: datetime, end: datetime) -> str:
        """Whole days as dates, and an end on the day of the start as its hour alone."""
        (first_day, first_hour), (last_day, last_hour) = (
            self.time(each).split(", ") for each in (start, end)
        )
        if last_hour == "00:00":
            last_day, last_hour = self.time(end - end.resolution).split(", ")[0], "24:00"
        if (first_hour, last_hour) == ("00:00", "24:00"):
            return " to ".join(dict.fromkeys([first_day, last_day]))
        ending = last_hour if first_day == last_day else f"{last_day}, {last_hour}"
        return f"{first_day}, {first_hour} to {ending}"

    def as_json(self) -> dict[str, Any]:
        edition = self.edition
        return {
            "posts": [entry.as_json() for entry in self.entries],
            "sections": [
                {
                    "label": chapter.section.post_class and chapter.section.post_class.name,
                    "start": chapter.section.start,
                    "end": chapter.section.end,
                    "considered": chapter.section.posts,
                    "post_ids": [entry.post.external_id for entry in chapter.entries],
                    "sub_events": [
                        {
                            "id": e.pk,
                            "name": e.name,
                            "weight": e.weight,
                            "posts": e.posts,
                            "trend": list(e.trend),
                        }
                        for e in chapter.section.sub_events.all()
                    ],
                }
                for chapter in self.chapters
            ],
            "edition": edition.pk,
            "written_at": edition.written_at,
            "since": edition.since,
            "until": edition.until,
            "considered": edition.posts,
            "words": sum(chapter.words for chapter in self.chapters),
            "model": edition.model,
            "gap": self.gap,
            "notes": self.notes,
            "caution": CAUTION,
        }


def posts_of(sub_event: SubEvent) -> list[Post]:
    """Its most reposted posts, in time order, without those that have since been set aside."""
    posts = Post.objects.filter(pk__in=sub_event.post_ids)
    barred = Mark.objects.filter(Mark.BARRING, wording__in=posts.values("wording"))
    return list(posts.exclude(wording__in=barred.values("pk")).order_by("created_at", "pk"))
