"""The projects that the benchmarks brief on. Each is built once, and found again after that."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from django.core.files.storage import default_storage
from django.db.models import QuerySet

from annotation import accounts, imports, ingest, projects
from annotation.models import Post, Project
from annotation.records import Record
from annotation.schemes import Entry
from benchmarks import datasets
from jobs.runner import silent
from learning import neural, predictions, serving, training, versions
from learning.models import MODELS, ModelVersion
from summarization import pool, recipes

FOLDER = "nepal-fold-0"


def hagupit(data: Path) -> Project:
    """The typhoon's labels and its stream, all read by a FAC-BERT that is quick to train."""
    if not projects.find("hagupit"):
        imports.from_files(
            "hagupit", [data / each / "hagupit.jsonl" for each in ("rationales", "stream")]
        )
    project = projects.named("hagupit")
    if not serving.live_version(project):
        small = "sentence-transformers/all-MiniLM-L6-v2"
        options = training.Options(encoder=small, epochs=2, rationale_share=0.5)
        training.run_here(project, options, silent)
    predictions.ensure(serving.live(project), project.wordings.all())
    return project


def after_nepal(data: Path) -> Project:
    """Its FAC-BERT has seen Nepal's first fold with half the rationales, and no other event."""
    if project := projects.find("bench"):
        return project
    lessons = datasets.fold(data, "nepal", 0).data
    folder = Path(default_storage.path(MODELS), FOLDER)
    if not (folder / "card.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        neural.train("fac-bert", lessons, neural.Settings(layers=12), folder, silent)
    entries = [Entry(each.name) for each in lessons.classes]
    project = projects.create("bench", accounts.owner(), entries)
    version = ModelVersion(project=project, kind="fac-bert", folder=FOLDER, revision=0)
    version.class_ids = [each.pk for each in project.active_classes()]
    versions.add(version, go_live=True)
    return project


def unlabelled(project: Project, name: str, posts: Iterable[datasets.Post]) -> QuerySet[Post]:
    """These posts in the project, with nothing but their text and time, and read by its model."""
    stored = project.posts.filter(external_id__startswith=f"{name}/")
    if not stored.exists():
        records = [
            Record(f"{name}/{each['id']}", each["text"], datetime.fromisoformat(each["created_at"]))
            for each in posts
        ]
        ingest.store(project, records)
    wordings = project.wordings.filter(pk__in=stored.values("wording"))
    predictions.ensure(serving.live(project), wordings)
    return stored


def briefable(project: Project, posts: QuerySet[Post]) -> list[pool.Stored]:
    """What an overall briefing with the default settings chooses from."""
    weights = recipes.make(project).class_weights(project)
    by_id = {each.pk: weight for each, weight in weights.items()}
    return pool.load(project, pool.in_classes(posts, by_id), by_id)
