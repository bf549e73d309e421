"""A project about a fictional cyclone, so that every page has something to show."""

from pathlib import Path

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from annotation import imports, projects
from annotation.places import gazetteers
from annotation.schemes import OCHA
from monitoring.models.sources import Source
from monitoring.sources import service as sources

SLUG = "demo"
SPEED = 15  # a post every 15 or 20 seconds, for twenty minutes
GUIDELINES = """\
Cyclone Ilvara is fictional. Its posts are model-written and model-labelled, so the scores in \
this project say nothing about real events.

Give each post the one class that a responder would file it under. Where a rationale is asked \
for, mark the few words that would convince a colleague: what happened, to whom, and how many.

A post is critical if a life depends on an answer within hours, and high if someone needs help \
today. Damage, casualties and warnings are mostly medium, and the rest is low."""


@transaction.atomic
def install(manager: User) -> None:
    """The workers take it from here: they train on its labels, fill the queue and play the rest."""
    if projects.find(SLUG) is None:
        project = projects.create(SLUG, manager, OCHA, guidelines=GUIDELINES, rationale_count=400)
        projects.change(project, name="Cyclone Ilvara (demo)")
        imports.from_files(project, [Path(__file__).with_name("posts.jsonl")])
        with Path(__file__).with_name("sarnay-coast.geojson").open("rb") as places:
            gazetteers.request(project, uploads=[File(places, "sarnay-coast.geojson")])
        with Path(__file__).with_name("next-morning.jsonl").open("rb") as later:
            sources.add(project, Source.Kind.REPLAY, file=File(later), speed=SPEED)
