"""Telegram Desktop's result.json, of one chat or of a whole account."""

from collections.abc import Iterator

from annotation.formats import platforms
from annotation.formats.format import Format, Layout
from annotation.reading.sources import Row
from annotation.records import Fields


def recognises(row: Row) -> bool:
    fields = row.fields
    if "text_entities" in fields:
        return True
    return fields.get("type") in ("message", "service") and (
        "from_id" in fields or "actor" in fields
    )


def read(row: Row) -> Iterator[Fields]:
    message, chat = row.fields, row.envelope or {}
    if message.get("type") == "service":
        return
    text = message["text"]
    if isinstance(text, list):
        text = "".join(each if isinstance(each, str) else each["text"] for each in text)
    # Messages are numbered within their chat. Only channels and supergroups have links.
    number = f"{chat['id']}/{message['id']}" if "id" in chat else message["id"]
    linked = "id" in chat and str(chat.get("type")).endswith(("channel", "supergroup"))
    yield platforms.post(
        message,
        id=number,
        text=text,
        created_at=message.get("date_unixtime") or message.get("date"),
        author=message.get("from") or message.get("from_id"),
        repost_of_author=message.get("forwarded_from"),
        chat=chat.get("name"),
        url=f"https://t.me/c/{number}" if linked else None,
    )


TELEGRAM = Format("Telegram Desktop", Layout.JSON, recognises, read)
