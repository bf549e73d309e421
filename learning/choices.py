"""What a project may choose from, and the encoder that it gets if it chooses none."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from annotation.models import Project
from jobs import service as jobs
from jobs.problem import Problem
from learning.encoders import DEFAULT, MULTILINGUAL, hub
from learning.selection.strategies import STRATEGIES

KNOWN_ENCODERS = [DEFAULT, "sentence-transformers/all-MiniLM-L6-v2", MULTILINGUAL]
DOWNLOAD_AGAIN_AFTER = timedelta(minutes=30)


def encoders() -> list[str]:
    """Loading an encoder reaches the network or the disk, so only the operator adds to these."""
    return list(dict.fromkeys([*KNOWN_ENCODERS, *settings.ENCODERS]))


def encoder(project: Project) -> str:
    """The one that FAC-BERT, the quick learner, the vectors and search all use."""
    if project.encoder:
        return project.encoder
    tally = project.tally
    return MULTILINGUAL if tally.multilingual and not tally.encoder_missed_at else DEFAULT


def fetch_encoder(project: Project, insist: bool = False) -> None:
    """For a job or a command, before it uses `encoder`. It may take as long as a download.

    Where the multilingual one can't be had, the English one stands in. Unless someone insists,
    the download is then tried only now and again, as each failure may take a time-out.
    """
    if project.encoder or not project.tally.multilingual:
        return
    tally, before, now = project.tally, encoder(project), timezone.now()
    missed = tally.encoder_missed_at
    if hub.is_downloaded(MULTILINGUAL):
        missed = None
    elif insist or not missed or now - missed > DOWNLOAD_AGAIN_AFTER:
        try:
            hub.locate(MULTILINGUAL)
            missed = None
        except Problem:
            missed = now
    if missed != tally.encoder_missed_at:
        tally.encoder_missed_at = missed
        tally.save(update_fields=["encoder_missed_at"])
    if encoder(project) != before:
        jobs.announce("posts changed", project.pk)


def allowed_encoder(project: Project, name: str = "") -> str:
    name = name or encoder(project)
    if name not in encoders():
        raise Problem(
            f"The encoder “{name}” is not allowed here. Use one of {', '.join(encoders())}, or "
            "ask the operator to add it to TOCSIN_ENCODERS."
        )
    return name


def strategies() -> list[str]:
    return list(STRATEGIES)
