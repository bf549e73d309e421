"""What a project may choose from. The first of each list is the default."""

from django.conf import settings

from annotation.models import Project
from jobs.problem import Problem
from learning.encoders import DEFAULT
from learning.selection.strategies import STRATEGIES

KNOWN_ENCODERS = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "intfloat/e5-small-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]


def encoders() -> list[str]:
    """Loading an encoder reaches the network or the disk, so only the operator adds to these."""
    return list(dict.fromkeys([DEFAULT, *KNOWN_ENCODERS, *settings.ENCODERS]))


def allowed_encoder(project: Project, name: str = "") -> str:
    name = name or project.encoder or DEFAULT
    if name not in encoders():
        raise Problem(
            f"The encoder “{name}” is not allowed here. Use one of {', '.join(encoders())}, or "
            "ask the operator to add it to TOCSIN_ENCODERS."
        )
    return name


def strategies() -> list[str]:
    return list(STRATEGIES)
