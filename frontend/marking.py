"""A post's text as HTML, with a rationale marked or with attention as heat under its words."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from annotation import words

HEAT_LEVELS = 6

Around = Callable[[int, str], str]
"""Takes the token index and the HTML of a word that models read, and may wrap it."""


def heat_levels(weights: Sequence[float]) -> list[int]:
    """From 0 for the post's least weight to `HEAT_LEVELS` for its greatest.

    Against the greatest alone, nearly even attention would darken every word.
    """
    least, greatest = min(weights, default=0), max(weights, default=0)
    if least == greatest:
        return [HEAT_LEVELS * (len(weights) == 1)] * len(weights)
    return [round(HEAT_LEVELS * (weight - least) / (greatest - least)) for weight in weights]


def drawn(
    text: str,
    spans: Iterable[Sequence[int]] = (),
    tokens: Collection[int] = (),
    weights: Sequence[float] = (),
    by_model: bool = False,
    around: Around = lambda token_index, html: html,
) -> SafeString:
    """Marks the words that `spans` touch or `tokens` index. `weights` has one for each token."""
    spans = [*spans, *words.spans_of(text, tokens)]
    levels = heat_levels(weights)

    def span_of(piece: words.Piece) -> int | None:
        touching = (
            index
            for index, (start, end) in enumerate(spans)
            if (start < piece.end and piece.start < end)
            and (piece.word or (start <= piece.start and piece.end <= end))
        )
        return next(touching, None)

    def html(piece: words.Piece) -> str:
        # A parser turns a raw carriage return into a line feed.
        shown = escape(piece.text).replace("\r", "&#13;")
        if (index := piece.token_index) is None:
            return f'<span class="muted">{shown}</span>' if levels and piece.word else shown
        if levels:
            title = f"{weights[index]:.0%} of the attention"
            shown = f'<span class="heat-{levels[index]}" title="{title}">{shown}</span>'
        return around(index, shown)

    opening = '<mark class="by-model">' if by_model else "<mark>"
    parts = []
    for span, run in groupby(words.pieces(text), key=span_of):
        inner = "".join(map(html, run))
        parts.append(inner if span is None else f"{opening}{inner}</mark>")
    return format_html('<span class="post-text" dir="auto">{}</span>', mark_safe("".join(parts)))
