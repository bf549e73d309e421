"""Replaces the names in an exported post by pseudonyms.

A name gets the same pseudonym throughout a project, so who answered or reposted whom stays
visible. Pseudonyms are keyed with the server's secret, so trying names does not reverse them.
"""

import re

from django.utils.crypto import salted_hmac

from annotation import masking, words
from annotation.models import Project
from annotation.records import Record

_ACCOUNT_IN_ID = re.compile(r"did:\w+:[^/]+")  # as in Bluesky's ids


def apply(project: Project, record: Record) -> None:
    def rename(kind: str, name: str) -> str:
        plain = name.removeprefix("@").casefold()
        keyed = salted_hmac(f"pseudonyms of {project.slug}", plain, algorithm="sha256")
        return name and f"{kind}_{keyed.hexdigest()[:10]}"

    edits = masking.spans(record.text, rename)
    record.text = masking.mask(record.text, edits)
    for answer in record.answers:
        answer.by = rename("annotator", answer.by)
        if answer.rationales:
            moved = masking.moved(answer.rationales, edits)
            answer.rationales = words.checked_spans(record.text, moved)
    if record.prediction:
        for field in ("rationales", "attention"):
            record.prediction[field] = masking.moved(record.prediction[field], edits)
    record.id = _ACCOUNT_IN_ID.sub(lambda found: rename("user", found[0]), record.id)
    record.author = rename("user", record.author)
    record.repost_of_author = rename("user", record.repost_of_author)
