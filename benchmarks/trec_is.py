"""Projects trained on the TREC Incident Streams events of 2018. Each is built once."""

import json
import tempfile
from pathlib import Path

from annotation import imports, projects
from annotation.models import Project
from benchmarks import datasets
from jobs.runner import silent
from learning import serving, training

CHOSEN_ON, HELD_OUT = "2018", "2019a"
# About half of 2018's posts, with a storm, a flood, an earthquake, a fire and an attack.
FIRST_HALF = {
    *("typhoonHagupit2014", "philipinnesFloods2012", "bostonBombings2013"),
    *("australiaBushfire2013", "guatemalaEarthquake2012", "floodColorado2013"),
    *("laAirportShooting2013", "italyEarthquakes2012", "joplinTornado2011"),
}
PARTS = ("first", "second", HELD_OUT)


def part(data: Path, name: str) -> list[datasets.Post]:
    if name == HELD_OUT:
        return datasets.read(data / "triage" / f"trecis-{HELD_OUT}.jsonl")
    posts = datasets.read(data / "triage" / f"trecis-{CHOSEN_ON}.jsonl")
    return [post for post in posts if (post["event"] in FIRST_HALF) == (name == "first")]


def part_of(event: str, year: str) -> str:
    return HELD_OUT if year == HELD_OUT else PARTS[event not in FIRST_HALF]


def outside(data: Path, name: str) -> list[datasets.Post]:
    return [post for own in PARTS[:2] if own != name for post in part(data, own)]


def without(data: Path, name: str) -> Project:
    """Its live model is the default one, trained on the events of 2018 outside this part."""
    if not (project := projects.find(f"without-{name}")):
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "posts.jsonl")
            file.write_text("".join(json.dumps(post) + "\n" for post in outside(data, name)))
            imports.from_files(f"without-{name}", [file])
        project = projects.named(f"without-{name}")
    if not serving.live_version(project):
        training.run_here(project, training.Options(), silent)
    return project
