"""Stores a batch of checked records in one short transaction. Storing it again changes nothing."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import orjson
import regex
from django.db import connection, transaction
from django.db.models import F

from annotation import (
    answers,
    bulk,
    draws,
    language_mix,
    languages,
    settling,
    text_index,
    tombstones,
    words,
)
from annotation.answers import Stored
from annotation.models import Import, Post, Project, Split, Tally, Wording
from annotation.reading.ids import lengthened
from annotation.reading.report import ImportReport
from annotation.records import Record

OTHER_TEXT = (
    "These ids were already there with a slightly different text. The stored text stays, and no "
    "rationale is put on it."
)
OTHER_POST = "These ids were taken by other posts. Both are kept: the new id is longer."

_END_LETTERS = regex.compile(r"^\p{L}(?=\p{L}{2})|(?<=\p{L}{2})\p{L}$")
_DESCRIBING = ("created_at", "author", "repost_of_author", "language")
_DETAILS = (*_DESCRIBING, "split", "metadata")
_POST = ("external_id", "text", *_DETAILS, "wording_id", "project_id", "source_id")
_LANGUAGE = ("language", "language_given")
_WORDING = ("project_id", "digest", "joined_tokens", "split", "split_given", *_LANGUAGE)
_PRECEDENCE = {"": -1} | {split: rank for rank, split in enumerate(Split.values)}


def store(
    project: Project,
    records: Sequence[Record],
    source: Import | None = None,
    report: ImportReport | None = None,
) -> ImportReport:
    """Add the new posts, and give the known ones what they lack. Counts go into the report."""
    report = report or ImportReport()
    # Done before the transaction, which is when annotators get their turn to write on SQLite.
    tokens = {text: " ".join(words.tokens(text)) for text in {each.text for each in records}}
    digests = {text: draws.digest(joined) for text, joined in tokens.items()}
    unsaid = {tokens[each.text] for each in records if not languages.code(each.language)}
    detected = {joined: languages.detect(joined) for joined in unsaid}
    owners = (project.pk, source.pk if source else None)
    with transaction.atomic():
        settling.lock(project)
        records = tombstones.let_in(project, records, report)
        known = _find(project, [each.id for each in records], known=True)
        records, renamed = _told_apart(records, known, report)
        known |= _find(project, renamed, known=True)
        new: dict[str, Record] = {}
        for record in records:
            if record.id not in known:
                new.setdefault(record.id, record)
        wordings = _wordings(project, new.values(), tokens, digests, detected)
        rows = [
            (each.id, each.text, *_details(each), wordings[digests[each.text]], *owners)
            for each in new.values()
        ]
        bulk.insert(Post, _POST, rows)
        _count(project, posts=len(new))
        report.added += len(new)
        report.already_there += len(records) - len(new)

        again = [each for each in records if new.get(each.id) is not each]
        answered = [each for each in records if each.answers]
        wanted = {each.id for each in answered + again} - known.keys()
        posts = known | _find(project, wanted, known=False)
        _complete(project, again, posts, report)
        answers.store(project, [(each, posts[each.id]) for each in answered], source, report)
    return report


def _find(project: Project, ids: Collection[str], known: bool) -> dict[str, Stored]:
    rows = project.posts.filter(external_id__in=bulk.among(ids)).values_list(
        "external_id", "pk", "wording", "text"
    )
    return {id: Stored(pk, wording_id, text, known) for id, pk, wording_id, text in rows}


def _details(record: Record) -> tuple[Any, ...]:
    return (
        connection.ops.adapt_datetimefield_value(record.created_at),
        record.author,
        record.repost_of_author,
        record.language,
        record.split,
        orjson.dumps(record.metadata).decode(),
    )


def _told_apart(
    records: Sequence[Record], known: dict[str, Stored], report: ImportReport
) -> tuple[list[Record], list[str]]:
    """The records, and the new ids of those that share only their id with a known post.

    Two sheets that each number their rows from 1 must not label each other's posts.
    """
    kept, renamed = [], []
    for record in records:
        if (post := known.get(record.id)) and not _same_post(post.text, record):
            report.note(OTHER_POST, f"id {record.id}")
            record = replace(record, id=lengthened(record))
            renamed.append(record.id)
        kept.append(record)
    return kept, renamed


def _same_post(stored: str, record: Record) -> bool:
    """Whether one text is the other, cut short or with something put before or after it.

    Sharing most of their words is not enough: two pleas for rescue may differ in one of them.
    It is for a post that comes with a label, which may have been retyped, if its numbers agree.
    """
    if stored == record.text:
        return True
    texts = (" ".join(text_index.terms(text)) for text in (stored, record.text))
    shorter, longer = sorted(texts, key=len)
    if not shorter:
        return not longer
    own = set(shorter.split())
    missing = own.difference(longer.split())
    if record.answers and 2 * len(missing) < len(own) and all(map(str.isalpha, missing)):
        return True
    # Copies often lose their very first or last letter.
    core = _END_LETTERS.sub("", shorter)
    before, after = (r"\b" * (not end.isalpha()) for end in (core[0], core[-1]))
    return bool(regex.search(before + regex.escape(core) + after, longer))


def _wordings(
    project: Project,
    records: Iterable[Record],
    tokens: dict[str, str],
    digests: dict[str, int],
    detected: dict[str, str],
) -> dict[int, int]:
    """The id of each record's wording, by digest. Makes the missing ones."""
    texts: dict[int, str] = {}
    splits: dict[int, str] = {}
    given: dict[int, str] = {}
    for record in records:
        digest = digests[record.text]
        texts[digest] = record.text
        if language := languages.code(record.language):
            given.setdefault(digest, language)
        if record.split:
            splits[digest] = max(splits.get(digest, ""), record.split, key=_PRECEDENCE.__getitem__)
    ids = _wording_ids(project, texts)
    _give_splits(project, [(ids[each], split) for each, split in splits.items() if each in ids])
    _give_languages(project, {ids[each]: code for each, code in given.items() if each in ids})
    missing = [digest for digest in texts if digest not in ids]
    rows = []
    mix: Counter[str] = Counter()
    for digest in missing:
        split = splits.get(digest) or draws.split(project, digest)
        joined = tokens[texts[digest]]
        language = given.get(digest) or detected[joined]
        rows.append(
            (project.pk, digest, joined, split, digest in splits, language, digest in given)
        )
        mix[language] += 1
    bulk.insert(Wording, _WORDING, rows)
    _count(project, wordings=len(rows))
    language_mix.change(project, mix)
    return ids | _wording_ids(project, missing)


def _wording_ids(project: Project, digests: Iterable[int]) -> dict[int, int]:
    return dict(project.wordings.filter(digest__in=bulk.among(digests)).values_list("digest", "pk"))


def _give_splits(project: Project, given: Sequence[tuple[int, str]]) -> None:
    """A given split stands over a drawn one, and over any given one that comes before it."""
    for rank, split in enumerate(Split.values):
        wordings = Wording.objects.filter(
            pk__in=bulk.among(pk for pk, each in given if each == split)
        )
        outranked = wordings.exclude(split_given=True, split__in=Split.values[rank:])
        if outranked.update(split=split, split_given=True):
            _count(project, revision=1)


def _give_languages(project: Project, given: dict[int, str]) -> None:
    """The first language that is given for a wording stands over the detected one."""
    detected = Wording.objects.filter(pk__in=bulk.among(given), language_given=False)
    before = dict(detected.values_list("pk", "language"))
    bulk.update(Wording, _LANGUAGE, [(given[pk], True, pk) for pk in before])
    mix = Counter(given[pk] for pk in before)
    mix.subtract(before.values())
    language_mix.change(project, mix)


def _complete(
    project: Project, records: Sequence[Record], posts: dict[str, Stored], report: ImportReport
) -> None:
    """Known posts gain the details that they lack, and the split that the file gives."""
    rows = Post.objects.filter(pk__in=bulk.among(posts[each.id].pk for each in records))
    stored = {row.pop("pk"): row for row in rows.values("pk", *_DETAILS)}
    changed = {}
    for record in records:
        post = posts[record.id]
        if post.text != record.text:
            report.note(OTHER_TEXT, f"id {record.id}")
        old = stored[post.pk]
        new = {name: old[name] or getattr(record, name) for name in _DESCRIBING}
        new["split"] = max(old["split"], record.split, key=_PRECEDENCE.__getitem__)
        new["metadata"] = record.metadata | old["metadata"]
        if new != old:
            stored[post.pk], changed[post.pk] = new, Record(record.id, post.text, **new)
    bulk.update(Post, _DETAILS, [(*_details(each), pk) for pk, each in changed.items()])
    _give_splits(project, [(posts[each.id].wording_id, each.split) for each in records])
    said = ((posts[each.id].wording_id, languages.code(each.language)) for each in records[::-1])
    _give_languages(project, {pk: code for pk, code in said if code})


def _count(project: Project, **growth: int) -> None:
    if any(growth.values()):
        Tally.objects.filter(pk=project.pk).update(**{k: F(k) + by for k, by in growth.items()})
        for name, by in growth.items():
            setattr(project.tally, name, getattr(project.tally, name) + by)
