"""Other projects' live models, as teachers of a training."""

from collections.abc import Collection

from django.contrib.auth.models import User

from annotation import projects
from annotation.models import Project, Role
from jobs.problem import Problem
from learning import serving
from learning.learners import LEARNERS
from learning.models import ModelVersion

MOST = 4  # each is held in memory, and reads every batch


def open_to(user: User, project: Project) -> list[Project]:
    """A student takes on what its teacher knows, so it needs the right to export the teacher."""
    managed = projects.memberships(user).filter(role=Role.MANAGER).exclude(project=project)
    return [each.project for each in managed if _model_of(each.project)]


def named(names: Collection[str], kind: str) -> list[ModelVersion]:
    if names and not LEARNERS[kind].explains:
        raise Problem("The quick model takes no teachers. Train FAC-BERT with them.")
    if len(names) > MOST:
        raise Problem(f"A training takes at most {MOST} teachers. Name fewer.")
    found = []
    for teacher in dict.fromkeys(map(projects.named, names)):
        if not (version := _model_of(teacher)):
            raise Problem(f"{teacher} can't teach: its live model must be a fine-tuned one.")
        found.append(version)
    return found


def _model_of(project: Project) -> ModelVersion | None:
    version = serving.live_version(project)
    return version if version and LEARNERS[version.kind].explains else None
