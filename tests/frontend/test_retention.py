"""A retention period, from the page that sets it to the pages that have lost their posts."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation import ingest
from jobs.models import Job
from jobs.runner import silent
from keeping import purging, scrubbing
from learning.models import Vector
from monitoring.models.sources import Source
from monitoring.sources import intake
from monitoring.sources.haul import Haul
from summarization import briefings, gaps, recipes
from summarization.models import Line, SubEvent
from tests import story

HOME = "/projects/flood/"


@pytest.fixture
def edition(project, manager, browse, work, monkeypatch):
    monkeypatch.setattr(scrubbing, "scrub", lambda report: True)  # not within a transaction
    ingest.store(project, story.records(6))
    Vector.objects.bulk_create(Vector(wording=each, packed=b"") for each in project.wordings.all())
    browse(manager).post(f"{HOME}settings/deleting/", {"retention_days": 7})
    work("purge")
    return briefings.write_now(project, recipes.default(project), silent, "Morning")


@pytest.fixture
def expire(work):
    """`expire(posts)` lets their week pass, and the hour until workers look."""

    def let_pass(posts):
        long_ago = timezone.now() - timedelta(days=8)
        posts.update(arrived_at=long_ago)
        Job.objects.update(created_at=long_ago)
        purging.request_due()
        work("purge")

    return let_pass


def test_posts_vectors_and_lines_go_and_the_pages_say_why(project, edition, viewer, browse, expire):
    client, saved = browse(viewer), f"{HOME}briefings/{edition.briefing_id}/"
    assert "Each is kept for 7 days" in client.get(HOME).text
    assert gaps.THINNED not in client.get(saved).text
    quoting = edition.sections.exclude(lines=None).count()

    expire(project.posts.all())

    assert [each.count() for each in (project.posts, Vector.objects, Line.objects)] == [0, 0, 0]
    assert client.get(saved).text.count(gaps.THINNED) == quoting > 0
    assert "Nothing to add here" not in client.get(saved).text
    assert "Every post has been deleted" in client.get(HOME).text
    assert "deleted 7 days after it arrives" in client.get(f"{HOME}posts/").text


def test_only_a_section_that_lost_something_says_so_and_once(project, edition, expire):
    oldest = project.posts.earliest("pk")
    own, other = edition.sections.order_by("pk")[:2]
    Line.objects.filter(post=oldest).exclude(section=own).delete()
    for section in (own, own, other):
        SubEvent.objects.create(section=section, weight=1, posts=1, trend=(), post_ids=[oldest.pk])
    other.sub_events.update(post_ids=[project.posts.latest("pk").pk])

    expire(project.posts.filter(pk=oldest.pk))

    notes = dict(edition.sections.values_list("pk", "notes"))
    assert [notes[each.pk].count(gaps.THINNED) for each in (own, other)] == [1, 0]


def test_a_section_also_says_so_when_a_source_withdraws_its_post(project, edition):
    line = Line.objects.filter(section__edition=edition).first()
    source = Source.objects.create(project=project, kind=Source.Kind.FOLDER)
    intake.take(source, Haul(cursor={}, deletions=[line.post.external_id]))
    assert gaps.THINNED in edition.sections.get(pk=line.section_id).notes
