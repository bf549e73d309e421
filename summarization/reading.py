"""An edition as it is read today: with the marks and corrections made since it was written."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Prefetch

from annotation.classes import successors
from annotation.models import Post, PostClass
from summarization.entries import Earlier, Entry
from summarization.models import Edition, Line, Mark, Section, SubEvent
from summarization.summarizers import terms

CAUTION = (
    "These are posts by the public, quoted as they were written. "
    "They are unverified unless a line says otherwise."
)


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
        joined = Line.objects.select_related(
            "post__wording__label", "post__wording__mark__judged_by"
        )
        sections = self.edition.sections.select_related("post_class").prefetch_related(
            Prefetch("lines", joined), "sub_events"
        )
        today = successors(project)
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
        return ", in ".join(filter(None, [self._times, self.edition.recipe.place]))

    @property
    def _times(self) -> str:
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
