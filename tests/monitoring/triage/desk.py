"""Posts with stored predictions, so that no test of triage needs a model."""

from datetime import timedelta

from annotation import ingest, projects
from annotation.records import Record
from learning.models import ModelVersion, Prediction
from monitoring.triage import feed
from tests import story


def prepare(project):
    """With priorities, a live version, and "needs" as the actionable class."""
    projects.change(project, priorities=True)
    project.classes.filter(name="needs").update(actionable=True)
    ModelVersion.objects.create(
        project=project, number=1, kind="fac-bert", live=True, class_ids=(), revision=0
    )
    return project


def arrive(project, text, priority=None, hours=0, says="needs", chance=0.9, source=None, **fields):
    """A post from so many hours into the flood, which the model has read. Its id is its text."""
    fields = {"created_at": story.START + timedelta(hours=hours), "split": "train"} | fields
    ingest.store(project, [Record(text, text, **fields)], source)
    post = project.posts.get(external_id=text)
    read(post, priority, says, chance)
    return post


def read(post, priority, says="needs", chance=0.9):
    project = post.project
    ids = dict(project.classes.values_list("name", "pk"))
    scores = {str(pk): chance if name == says else (1 - chance) / 2 for name, pk in ids.items()}
    fields = {"project": project, "version": project.versions.get(), "basis": 0, "rationale": (0,)}
    fields |= {"classes": (ids[says],), "confidence": chance, "scores": scores}
    Prediction.objects.update_or_create(
        wording_id=post.wording_id, defaults=fields | {"priority": priority}
    )


def shown(member, **wanted):
    return [item.post.text for item in feed.page(member, feed.Filter(**wanted)).items]
