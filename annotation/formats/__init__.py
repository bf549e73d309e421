"""The table of file formats. A new one is a module that defines a `Format`, and a line here.

A file is read by the first format that recognises it, or else by the first of its layout.
"""

from annotation.formats import (
    bluesky,
    doccano,
    eraser,
    hugging_face,
    jsonl,
    label_studio,
    mastodon,
    prodigy,
    spreadsheets,
    telegram,
    text,
    trec_is,
    twitter,
    whatsapp,
)

FORMATS = {
    "jsonl": jsonl.JSONL,
    "csv": spreadsheets.CSV,
    "excel": spreadsheets.EXCEL,
    "text": text.TEXT,
    "twitter-v1": twitter.V1,
    "twitter-v2": twitter.V2,
    "mastodon": mastodon.MASTODON,
    "bluesky": bluesky.BLUESKY,
    "telegram": telegram.TELEGRAM,
    "whatsapp": whatsapp.WHATSAPP,
    "label-studio": label_studio.TASKS,
    "label-studio-config": label_studio.CONFIG,
    "prodigy": prodigy.PRODIGY,
    "doccano": doccano.DOCCANO,
    "eraser": eraser.ERASER,
    "datasets": hugging_face.DATASET,
    "trec-is": trec_is.RUN,
}
READABLE = [name for name, each in FORMATS.items() if each.layout]
WRITABLE = [name for name, each in FORMATS.items() if each.write]
