"""A draft as it is read today: without the sentences whose posts have since been set aside."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from annotation import masking
from summarization import documents
from summarization.documents import Item, Outline, Part
from summarization.drafts import checking
from summarization.drafts.models import Draft
from summarization.entries import Entry, Run
from summarization.models import Mark
from summarization.reading import Reading

TITLE = "Machine-written draft"
CAUTION = (
    "A machine wrote this from unverified posts by the public. It can be wrong in ways that its "
    "checks miss, so read each sentence against its posts before you pass it on."
)


class Sentence(NamedTuple):
    text: str
    numbers: list[int]  # of its posts, in the order in which the draft first cites them


class Passage(NamedTuple):
    heading: str
    paragraphs: list[list[Sentence]]


@dataclass
class DraftReading:
    draft: Draft
    masked: bool = False

    def __post_init__(self) -> None:
        self.briefing = Reading(self.draft.edition, self.masked)
        self.cited: dict[int, Entry] = {}  # by number
        self.passages: list[Passage] = []
        self.withdrawn = 0
        for chapter in self.briefing.chapters:
            standing = {e.post.pk: e for e in chapter.entries if e.mark.truth != Mark.Truth.RUMOUR}
            own = (each for pk, each in self.draft.paragraphs if pk == chapter.section.pk)
            if paragraphs := list(filter(None, (list(self._kept(e, standing)) for e in own))):
                self.passages.append(Passage(chapter.heading, paragraphs))

    def _kept(self, paragraph: list[Any], standing: dict[int, Entry]) -> Iterator[Sentence]:
        for text, post_ids in paragraph:
            if standing.keys() >= set(post_ids):
                numbers = [self._number(standing[pk]) for pk in post_ids]
                yield Sentence(masking.mask(text) if self.masked else text, sorted(numbers))
            else:
                self.withdrawn += 1

    def _number(self, entry: Entry) -> int:
        known = (number for number, each in self.cited.items() if each is entry)
        self.cited[number := next(known, len(self.cited) + 1)] = entry
        return number

    @cached_property
    def notes(self) -> list[str]:
        notes, dropped = list(self.draft.notes), self.draft.dropped
        if not self.draft.paragraphs:
            notes.append("No sentence that T5 wrote passed the checks. Use the briefing itself.")
        if causes := [
            f"{dropped[k]} with {why}" for k, why in checking.REASONS.items() if k in dropped
        ]:
            notes.append(f"Sentences dropped: {'; '.join(causes)}.")
        if self.withdrawn:
            notes.append(
                f"Sentences whose posts were since removed, or marked as rumours or false "
                f"({self.withdrawn}), are left out."
            )
        return notes

    def outline(self) -> Outline:
        """For the writers of `documents.FORMATS`, and the page that prints."""
        briefing = self.draft.edition.briefing
        written = f"Written by {self.draft.writer} on {self.briefing.time(self.draft.written_at)}."
        parts = [
            Part(heading, [_paragraph(each) for each in paragraphs])
            for heading, paragraphs in self.passages
        ]
        sources = [
            Item([Run(f"[{number}] ", False, False), *each.runs], self._details(each), each.links)
            for number, each in self.cited.items()
        ]
        masks = [documents.MASKED] if self.masked else []
        return Outline(
            f"{TITLE}. {briefing.project}: {briefing}",
            [f"{self.briefing.window}. {written}", CAUTION],
            [*parts, Part("The posts", sources)] if parts else [],
            self.notes + masks,
        )

    def file_name(self, suffix: str) -> str:
        return f"machine-written-{documents.file_name(self.briefing, suffix)}"

    def as_json(self) -> dict[str, Any]:
        def ids(numbers: list[int]) -> list[str]:
            return [self.cited[number].post.external_id for number in numbers]

        return {
            "machine_written": True,
            "caution": CAUTION,
            "writer": self.draft.writer,
            "shape": "clusters" if self.draft.clustered else "plain",
            "written_at": self.draft.written_at,
            "paragraphs": [
                {
                    "heading": heading,
                    "sentences": [{"text": text, "post_ids": ids(own)} for text, own in paragraph],
                }
                for heading, paragraphs in self.passages
                for paragraph in paragraphs
            ],
            "posts": [each.as_json() for each in self.cited.values()],
            "dropped": self.draft.dropped,
            "notes": self.notes,
        }

    def _details(self, entry: Entry) -> list[str]:
        return list(documents.details_of(self.briefing, entry))


def _paragraph(sentences: list[Sentence]) -> Item:
    text = " ".join(f"{text} [{', '.join(map(str, numbers))}]" for text, numbers in sentences)
    return Item([Run(text, False, False)], ["Machine-written"])
