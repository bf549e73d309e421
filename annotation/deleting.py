"""Deleting posts for good, and replacing edited ones.

What people said of a text is about its wording, and only happens to cite one of its posts. So it
passes to a post that stays. It goes only with the last of them, and then it is counted.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from django.db import IntegrityError, models, transaction
from django.db.models import Exists, F, Min, OuterRef, QuerySet

from annotation import bulk, draws, ingest, language_mix, settling, text_index, tombstones, words
from annotation.models import Annotation, Flag, Post, Project, Split, Tally, Wording
from annotation.records import Record

ALIKE = 0.7  # the share of their words that an edit and its original need to have in common


class Deleted(NamedTuple):
    posts: int = 0
    annotations: int = 0  # those that no other post could take over


@transaction.atomic
def delete_posts(
    project: Project,
    post_ids: Collection[int],
    edits: Mapping[int, Post] | None = None,
    *,
    for_good: bool = False,
) -> Deleted:
    """`edits` has the posts that take the place of some of these. The caller announces the change.

    Whatever hangs on a post, or on a wording that is left with none, goes with it: predictions,
    vectors, places in the queue, and the lines of briefings that quote it. Posts that are
    deleted `for_good` are not stored again when a file or a source brings them.
    """
    settling.lock(project)
    named = Post.objects.filter(pk__in=bulk.among(post_ids))
    rows = named.values_list("pk", "wording", "project")
    wording_of = {pk: wording for pk, wording, owner in rows if owner == project.pk}
    if not wording_of:
        return Deleted()
    going = Post.objects.filter(pk__in=bulk.among(wording_of))
    if for_good:
        tombstones.bury(project, going.values_list("external_id", "wording__digest"))
    opinions = Annotation.objects.filter(post__in=going, current=True).exclude(classes=())
    unsettled = set(opinions.values_list("wording", flat=True))

    heirs = _heirs(wording_of, edits or {})
    unsettled |= _pass_on_annotations(heirs)
    for flag, post in Flag.objects.filter(post__in=bulk.among(heirs)).values_list("pk", "post"):
        _move(Flag.objects.filter(pk=flag), post=heirs[post].pk)
    _pass_on_citations({pk: heir for pk, heir in heirs.items() if heir.wording == wording_of[pk]})

    lost = opinions.count()
    going.only("pk").delete()
    settling.settle(project, unsettled)  # while the wordings are there, so that labels are counted
    gone = _tidy_wordings(project, set(wording_of.values()))
    Tally.objects.filter(pk=project.pk).update(
        posts=F("posts") - len(wording_of),
        wordings=F("wordings") - gone,
        revision=F("revision") + 1,
    )
    project.tally.refresh_from_db()
    return Deleted(len(wording_of), lost)


@transaction.atomic
def replace_posts(project: Project, records: Sequence[Record]) -> Deleted:
    """Give stored posts the texts that their authors have edited them to. Others are left out.

    A stored text is never altered, as offsets point into it: the edit is a new post with its id.
    """
    settling.lock(project)
    new = {each.id: each for each in records}
    named = project.posts.filter(external_id__in=bulk.among(new))
    rows = named.values_list("external_id", "pk", "text")
    old = {id: pk for id, pk, text in rows if text != new[id].text}
    if not old:
        return Deleted()
    bulk.update(Post, ["external_id"], [(f"\x1f{pk}", pk) for pk in old.values()])
    ingest.store(project, [new[id] for id in old])
    edits = {old[post.external_id]: post for post in named.all() if post.external_id in old}
    return delete_posts(project, old.values(), edits)


class _Heir(NamedTuple):
    pk: int
    wording: int


def _heirs(wording_of: Mapping[int, int], edits: Mapping[int, Post]) -> dict[int, _Heir]:
    """For each post that has one: the first repost that stays, or else an edit that is like it."""
    staying = Post.objects.filter(wording__in=bulk.among(set(wording_of.values())))
    staying = staying.exclude(pk__in=bulk.among(wording_of))
    first = dict(staying.values_list("wording").annotate(Min("pk")))
    heirs = {pk: _Heir(first[each], each) for pk, each in wording_of.items() if each in first}
    for post in Post.objects.filter(pk__in=bulk.among(edits.keys() - heirs.keys())):
        edit = edits[post.pk]
        if _compared(post.text, edit.text).ratio() >= ALIKE:
            heirs[post.pk] = _Heir(edit.pk, edit.wording_id)
    return heirs


def _pass_on_annotations(heirs: Mapping[int, _Heir]) -> set[int]:
    """Returns the wordings that have them now."""
    annotations = Annotation.objects.filter(post__in=bulk.among(heirs)).select_related("post")
    takers = Post.objects.in_bulk({heirs[each.post_id].pk for each in annotations})
    for each in annotations:
        taker = takers[heirs[each.post_id].pk]
        spans = _same_words(each.post.text, each.spans, taker.text)
        row = Annotation.objects.filter(pk=each.pk)
        _move(row, post=taker, wording=taker.wording_id, spans=spans)
    return {each.wording_id for each in takers.values()}


def _same_words(text: str, spans: Any, other: str) -> list[words.Span] | None:
    """The rationale in another text, if all of its words are there."""
    marked = settling.token_indices(text, spans)
    blocks = _compared(text, other).get_matching_blocks()
    moved = {here + step: there + step for here, there, size in blocks for step in range(size)}
    if marked is None or not moved.keys() >= set(marked):
        return None
    return words.spans_of(other, [moved[index] for index in marked])


def _compared(one: str, other: str) -> SequenceMatcher[str]:
    return SequenceMatcher(None, words.tokens(one), words.tokens(other), autojunk=False)


def _pass_on_citations(heirs: Mapping[int, _Heir]) -> None:
    """Such as a place in the queue, or a reader's verdict that a text is false."""
    for model in _citing_models():
        rows = model._default_manager.all()
        for pk, post in rows.filter(post__in=bulk.among(heirs)).values_list("pk", "post"):
            _move(rows.filter(pk=pk), post=heirs[post].pk)


def _citing_models() -> Iterator[type[models.Model]]:
    """The tables, of any app, whose rows name both a wording and one of its posts."""
    for relation in Post._meta.get_fields(include_hidden=True):
        if relation.auto_created and (model := relation.related_model):
            assert not isinstance(model, str)
            if model is not Annotation and hasattr(model, "wording") and hasattr(model, "post"):
                yield model


def _move(row: QuerySet[Any], **values: Any) -> None:
    try:
        with transaction.atomic():
            row.update(**values)
    except IntegrityError:
        pass  # the same person has already said something of the heir, and that stands


def _tidy_wordings(project: Project, ids: set[int]) -> int:
    """Delete those that have no post left, and count them. The rest keep their posts' split."""
    touched = Wording.objects.filter(pk__in=bulk.among(ids))
    orphans = touched.filter(~Exists(Post.objects.filter(wording=OuterRef("pk"))))
    text_index.remove(orphans.values_list("pk", "joined_tokens"))
    language_mix.forget(project, orphans)
    gone = orphans.only("pk").delete()[1].get(Wording._meta.label, 0)
    for wording in touched.filter(split_given=True):
        given = set(wording.posts.exclude(split="").values_list("split", flat=True).distinct())
        wording.split_given = bool(given)
        wording.split = max(
            given, key=Split.values.index, default=draws.split(project, wording.digest)
        )
        wording.save(update_fields=["split", "split_given"])
    return gone
