"""Mastodon statuses, as its API gives them."""

from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from annotation.formats import platforms
from annotation.formats.format import Format, Layout
from annotation.reading.sources import Row
from annotation.records import Fields


def recognises(row: Row) -> bool:
    return "content" in row.fields and isinstance(row.fields.get("account"), dict)


def read(row: Row) -> Iterator[Fields]:
    status = row.fields
    original = status.get("reblog") or status
    # A content warning is often the headline.
    paragraphs = [original.get("spoiler_text"), plain_text(original["content"])]
    yield platforms.post(
        status,
        id=status["id"],
        text="\n\n".join(filter(None, paragraphs)),
        created_at=status.get("created_at"),
        author=status["account"]["acct"],
        repost_of_author=None if original is status else original["account"]["acct"],
        language=original.get("language"),
        url=original.get("url") or original.get("uri"),
        followers=status["account"].get("followers_count"),
    )


def plain_text(html: str) -> str:
    parser = _Text()
    parser.feed(html)
    parser.close()
    return "".join(parser.pieces).strip()


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self.pieces.append({"p": "\n\n", "br": "\n", "li": "\n"}.get(tag, ""))


MASTODON = Format("Mastodon", Layout.JSON, recognises, read)
