"""A project in which a post with a word of its own has been everywhere that a post can go."""

import orjson
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotation import accounts, flags, imports, ingest, leases, projects, saving, text_index
from annotation.reading.options import Options
from annotation.records import Answer, Record
from annotation.schemes import Entry
from jobs import runner, storage
from jobs.models import Job
from learning.models import ModelVersion, Prediction, Vector
from monitoring.models.triage import Delivery, Webhook
from monitoring.sources import service as sources
from monitoring.tracking import rejected
from monitoring.tracking import service as tracking
from monitoring.triage import handling
from summarization import briefings, marks, recipes
from summarization.models import Section, SubEvent
from tests import story

MARKER, AUTHOR, ID = "zqxjkvwmarker", "zqxjkvwauthor", "zqxjkvw-id-000000001"
TEXT = f"The bridge collapsed on {MARKER} street, 3 dead 🌊"


def lines(records):
    return b"".join(orjson.dumps(each.as_json()) + b"\n" for each in records)


def furnish(name="Flood"):
    project = projects.create(name, accounts.owner(), [Entry(each) for each in story.PHRASES])
    manager = project.members.get()
    marked = Record(ID, TEXT, story.START, AUTHOR, metadata={"place": MARKER})
    ingest.store(project, story.records(12))
    refused = orjson.dumps({"text": TEXT, "priority": MARKER})
    for content in (refused, lines([marked]) + refused):  # one import fails, and one skips a row
        source = imports.receive(project, manager.user, SimpleUploadedFile("a.jsonl", content))
        imports.start(source, Options(skip_refused=content != refused))
        runner.run(source.job.pk)
    ingest.store(project, story.records(9, labelled=False, first=12))
    post = project.posts.get(external_id=ID)

    leases.take(manager)
    saving.save(manager, post, [project.classes.get(name="damage")], [(4, 20)])
    flags.add(manager, post, f"Is {MARKER} a real street?")
    marks.mark(manager, post, placement="pinned")
    edition = briefings.write_now(project, recipes.default(project), runner.silent, "Morning")
    section = Section.objects.filter(edition=edition).first()
    SubEvent.objects.create(
        section=section, name=f"{MARKER} collapse", weight=1, posts=1, trend=(), post_ids=[post.pk]
    )
    handling.take(manager, post)
    webhook = Webhook.objects.create(project=project, url="https://example.org/in")
    Delivery.objects.create(webhook=webhook, type=Delivery.Type.ALERT, wording=post.wording)

    version = add_version(project, b"weights")
    Vector.objects.create(wording=post.wording, encoder="tiny", packed=bytes(range(256)))
    read = {"basis": 0, "classes": (), "confidence": 0.1 + 0.2, "scores": {}}
    Prediction.objects.create(wording=post.wording, project=project, version=version, **read)

    later = Record("later", "Still to come", timezone.now(), answers=[Answer(["needs"])])
    replay = sources.add(project, "replay", file=ContentFile(lines([marked, later]), "a.jsonl"))
    runner.run(Job.objects.get(kind="poll", key=replay.pk, state="queued").pk)
    tracking.start(project, [TEXT, *(each.text for each in story.records(6))], use_encoder=False)
    repost = Record("zqxjkvw-repost", f"RT @someone: {TEXT}")
    rejected.add(project, [rejected.row(project, rejected.key(repost), repost, -float("inf"))])
    text_index.catch_up()
    return projects.named(name)


def add_version(project, weights):
    number = project.versions.count() + 1
    folder = f"of{project.pk}v{number}"
    storage.save(f"models/{folder}/first.safetensors", ContentFile(weights))
    project.versions.update(live=False)
    fields = {"kind": "fac-bert", "live": True, "class_ids": (), "revision": 0}
    return ModelVersion.objects.create(project=project, number=number, folder=folder, **fields)
