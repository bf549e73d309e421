from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from annotation import access, imports, saving
from annotation.models import Role, Tally
from annotation.reading import reader
from tests import story
from tests.conftest import join


def test_eight_people_save_during_an_import_and_nothing_is_lost(
    transactional_db, project, file, monkeypatch
):
    monkeypatch.setattr(reader, "BATCH_POSTS", 100)
    posts = story.add(project, *(f"Bridge {number} down" for number in range(80)))
    people = [join(project, f"person{number}", Role.ANNOTATOR).user for number in range(8)]
    path = file("a.jsonl", [each.as_json() for each in story.records(2000)])

    def annotate(turn):
        member = access.membership(people[turn], project.slug, Role.ANNOTATOR)
        try:
            for post in posts[turn::8]:
                saving.save(member, post, member.project.active_classes()[:1])
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        saves = []

        def once_storing(stage, share):
            if stage.startswith("Storing") and not saves:
                saves.extend(pool.submit(annotate, turn) for turn in range(8))

        imports.from_files(project, [path], progress=once_storing)
    assert [each.exception() for each in saves] == [None] * 8
    tally = Tally.objects.get(pk=project.pk)
    assert tally.posts == tally.labels == project.labels.count() == 2080
