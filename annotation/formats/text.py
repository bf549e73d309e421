"""Plain text: a post to a line."""

from collections.abc import Iterator

from annotation.formats.format import Format, Layout
from annotation.reading.sources import Row, Source


def cut(source: Source) -> Iterator[Row]:
    for number, line in enumerate(source.lines(), 1):
        if not line.isspace():
            yield Row(number, {"text": line.rstrip("\r\n")})


TEXT = Format("Plain text", Layout.LINES, cut=cut)
