"""WhatsApp's "Export chat", from Android and from iPhones.

14/03/2026, 18:30 - Ana: The bridge is down
[3/14/26, 6:30:05 PM] Ana: The bridge is down
"""

import re
from collections.abc import Iterator

from annotation.formats.format import Format, Layout
from annotation.reading import limits
from annotation.reading.sources import Row, Source
from annotation.records import Fields

_START = re.compile(
    r"[\u200e\u200f]?\[?(?P<date>\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4})\.?[,،]?\s"
    r"(?P<time>\d\d?[:.]\d\d(?:[:.]\d\d)?)(?:\s?(?P<half>[AaPp])\.?\s?[Mm]\.?)?(?:\]\s|\s[-–]\s)"
)
_SAID = re.compile(r"([^\n]+?):\s(.*)", re.DOTALL)
# What WhatsApp itself writes in a message's place. On iPhones it starts with a direction mark.
_NOTICE = re.compile(
    r"\u200e.*|<[^<>]*>|null|This message was deleted\.?|You deleted this message\.?"
    r"|\S+\.\w{3,4} \([\w ]+\)"
)
_EDITED = re.compile(r" \u200e?<This message was edited>$")


def recognises(row: Row) -> bool:
    return bool(_START.match(row.fields["text"].lstrip()))


def cut(source: Source) -> Iterator[Row]:
    """A message runs up to the next line that starts with a time."""
    lines: list[str] = []
    first, length = 1, 0
    for number, line in enumerate(source.lines(), 1):
        if _START.match(line):
            if "".join(lines).strip():
                yield Row(first, {"text": "".join(lines)})
            first, lines, length = number, [], 0
        if length < 2 * limits.POST_CHARACTERS:  # past which it is refused anyway
            lines.append(line.rstrip("\r\n") + "\n")
            length += len(line)
    if lines:
        yield Row(first, {"text": "".join(lines)})


def read(row: Row) -> Iterator[Fields]:
    message = row.fields["text"].rstrip()
    if not (start := _START.match(message)):
        raise ValueError("it does not start with a time")
    if not (said := _SAID.match(message, start.end())):
        return  # someone joined, or changed the group's picture
    author, text = said.groups()
    opening, _, rest = text.partition("\n")
    if _NOTICE.fullmatch(opening):
        text = rest  # a picture's caption
    clock = start["time"].replace(".", ":") + (f" {start['half']}m" if start["half"] else "")
    yield {
        "text": _EDITED.sub("", text),
        "created_at": f"{start['date'].replace(' ', '')} {clock}",
        "author": re.sub(r"^~\s|[\u200e\u202a-\u202e]", "", author),
    }


WHATSAPP = Format("WhatsApp chat", Layout.LINES, recognises, read, cut)
