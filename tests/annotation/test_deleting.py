"""Deleting posts, and replacing edited ones."""

import pytest
from django.db import connection

from annotation import deleting, flags, ingest, leases, saving, text_index
from annotation.models import Annotation, Tally
from annotation.records import Answer, Record
from jobs.runner import silent
from summarization import briefings, marks, recipes
from summarization.reading import Reading

TEXT = "The old bridge collapsed at Orlo this morning"
REPOST = f"RT @ann: {TEXT}"


@pytest.fixture
def add(project):
    def store(id, text, **fields):
        ingest.store(project, [Record(id, text, **fields)])
        return project.posts.get(external_id=id)

    return store


@pytest.fixture
def label(project):
    def save(member, post, marked="bridge collapsed"):
        start = post.text.index(marked)
        damage = [project.classes.get(name="damage")]
        return saving.save(member, post, damage, [(start, start + len(marked))])

    return save


def marked(annotation):
    annotation.refresh_from_db()
    return annotation.spans and [annotation.post.text[a:b] for a, b in annotation.spans]


def counts(project):
    """The tally, once it is shown to agree with the tables."""
    kept = Tally.objects.values_list("posts", "wordings", "labels", "rationales").get(pk=project.pk)
    tables = project.posts, project.wordings, project.labels, project.labels.exclude(rationale=None)
    assert kept == tuple(each.count() for each in tables)
    return kept


def found(project, query):
    return project.wordings.filter(pk__in=text_index.matching(text_index.parse(query)[0])).count()


def test_the_last_post_takes_its_wording_and_label_and_the_loss_is_counted(
    project, add, label, first
):
    post = add("a", TEXT)
    add("b", "Need water")
    label(first, post, "old bridge")
    label(first, post)  # an edit of the answer: still one opinion
    assert deleting.delete_posts(project, [post.pk, 999]) == (1, 1)
    assert counts(project) == (1, 1, 0, 0)
    assert not Annotation.objects.exists()


def test_a_repost_takes_over_the_work_on_the_same_words(
    project, add, label, first, second, manager
):
    post, repost = add("a", TEXT, split="train"), add("b", REPOST)
    leases.take(second)
    marks.mark(manager, post, truth="false")
    flag = flags.add(first, post, "Is this right?")
    assert deleting.delete_posts(project, [post.pk]) == (1, 0)
    assert [card.post for card in leases.take(second).cards] == [repost]
    assert (project.marks.get().post, project.flags.get(pk=flag.pk).post) == (repost, repost)

    annotation, third = label(first, repost), add("c", TEXT + " https://example.org/1")
    assert deleting.delete_posts(project, [repost.pk]) == (1, 0)
    assert (marked(annotation), annotation.post) == (["bridge collapsed"], third)
    assert counts(project) == (1, 1, 1, 1)


def test_a_file_s_answer_gives_way_to_the_repost_s_own_and_the_label_is_settled_again(project, add):
    add("a", REPOST, answers=[Answer(["needs"])])
    post = add("b", TEXT, answers=[Answer(["damage"])])
    assert deleting.delete_posts(project, [post.pk]) == (1, 1)
    label = project.labels.get()
    assert (label.classes, label.disputed) == ((project.classes.get(name="needs").pk,), False)


def test_search_forgets_it_whether_or_not_it_was_indexed(project, add):
    add("a", "Need water")
    indexed = add("b", TEXT)
    assert found(project, "bridge") == 1
    deleting.delete_posts(project, [indexed.pk, add("c", "bridge too").pk])
    add("d", "A new bridge")
    assert (found(project, "bridge"), found(project, "water")) == (1, 1)
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO wording_text (wording_text) VALUES ('integrity-check')")
            assert not cursor.execute("SELECT rowid FROM wording_text('collapsed')").fetchall()


def test_a_saved_briefing_no_longer_quotes_it(project, add):
    post = add("a", TEXT, answers=[Answer(["damage"])])
    add("b", "Families in Vesna need clean water", answers=[Answer(["needs"])])
    edition = briefings.write_now(project, recipes.default(project), silent, "Morning")
    assert len(Reading(edition).entries) == 2
    deleting.delete_posts(project, [post.pk])
    assert [each.post.external_id for each in Reading(edition).entries] == ["b"]
    assert not briefings.is_current(edition)


@pytest.mark.parametrize(
    ("edit", "lost", "rationale"),
    [
        (f"{TEXT} https://example.org/1", 0, ["bridge collapsed"]),
        (f"Update: {TEXT}, nobody hurt", 0, ["bridge collapsed"]),
        (TEXT.replace("collapsed", "cracked"), 0, None),
        ("Sorry, wrong account", 1, None),
    ],
)
def test_an_edit_keeps_the_work_that_still_fits_it(
    project, add, label, first, edit, lost, rationale
):
    annotation = label(first, add("a", TEXT))
    assert deleting.replace_posts(project, [Record("a", edit), Record("z", "Unknown")]) == (1, lost)
    assert list(project.posts.values_list("external_id", "text")) == [("a", edit)]
    assert counts(project) == (1, 1, 1 - lost, bool(rationale))
    assert lost or marked(annotation) == rationale
    assert deleting.replace_posts(project, [Record("a", edit)]) == (0, 0)
