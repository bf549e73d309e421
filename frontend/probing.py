"""A version's reading of one text with some words hidden, beside its reading of the whole."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.safestring import SafeString

from annotation import words
from annotation.models import PostClass
from frontend import marking
from learning import fluency, review
from learning.models import Prediction
from learning.serving import Served

CLASSES_SHOWN = 4


class Move(NamedTuple):
    post_class: PostClass
    before: float
    after: float


@dataclass(frozen=True)
class Probe:
    served: Served
    text: str
    whole: Prediction
    now: Prediction  # with the `hidden` tokens masked
    hidden: Collection[int] = ()
    key: str = ""  # once it is open: the start of its ids, by which htmx restores the focus

    @property
    def changed(self) -> bool:
        return set(self.now.classes) != set(self.whole.classes)

    @property
    def warning(self) -> str:
        return fluency.warning_for(self.served.version.settings["encoder"], [self.text])

    @property
    def moves(self) -> list[Move]:
        """The classes that matter in either reading, in an order that hiding words leaves alone."""
        moves = [
            Move(each, self.whole.scores[str(each.pk)], self.now.scores[str(each.pk)])
            for each in self.served.classes
        ]
        moves.sort(key=lambda move: -max(move.before, move.after))
        return sorted(moves[:CLASSES_SHOWN], key=lambda move: -move.before)

    @property
    def drawn_to_click(self) -> SafeString:
        """Each word is the label of a checkbox that hides it."""
        # A list of posts would have hundreds of tab stops, so the boxes join in only on request.
        manner = 'class="visually-hidden"' if self.key else "hidden"

        def switch(index: int, html: str) -> str:
            state = " checked" if index in self.hidden else ""
            name = f' id="{self.key}-{index}"' if self.key else ""
            box = f'<input type="checkbox" name="hidden" value="{index}" {manner}{name}{state}>'
            return f"<label>{box}{html}</label>"

        return self._drawn(around=switch)

    @property
    def drawn_to_compare(self) -> SafeString:
        return self._drawn(around=lambda at, html: f"<s>{html}</s>" if at in self.hidden else html)

    def _drawn(self, around: marking.Around) -> SafeString:
        weights = [] if self.now.attention is None else self.now.attention.tolist()
        rationale = [index for index in self.now.rationale or () if index not in self.hidden]
        return marking.drawn(self.text, (), rationale, weights, by_model=True, around=around)


def of(served: Served, text: str, hidden: Collection[int], key: str = "") -> Probe:
    whole = review.probe(served, text)
    now = review.probe(served, text, words.spans_of(text, hidden)) if hidden else whole
    return Probe(served, text, whole, now, hidden, key)
