"""An invented repost network with three communities, whose accounts are named after them."""

import random
from datetime import timedelta

from annotation import ingest
from annotation.records import Record
from tests import story

SIZES = {"relief": 40, "costa": 30, "doubt": 20}
LANGUAGES = {"relief": "en", "costa": "es", "doubt": "en"}
LOCATIONS = {"relief": "Houston, TX", "costa": "Valparaíso", "doubt": "everywhere"}
VOICES = 4  # the accounts of each that get reposted
STRAYING = 0.1


def records(sizes=SIZES, first=0):
    """Each account writes a post, and reposts five others twice: mostly of its own community."""
    draw, made = random.Random(first), []

    def add(group, author, text, reposted=""):
        number = first + len(made)
        metadata = {"user.location": LOCATIONS.get(group, "")}
        metadata |= {"bot_score": "0.9"} if group == "doubt" else {}
        when, language = story.START + timedelta(minutes=number), LANGUAGES.get(group, "en")
        fields = {"language": language, "repost_of_author": reposted, "metadata": metadata}
        made.append(Record(f"r{number}", text, when, author, **fields))

    for group, size in sizes.items():
        for account in range(size):
            add(group, f"{group}{account}", f"News from ward {account} #flood #{group}now")
            for _ in range(5):
                source = draw.choice(list(sizes)) if draw.random() < STRAYING else group
                voice = draw.randrange(VOICES)
                for _ in range(2):
                    text = f"RT @{source}{voice}: News from ward {voice} #flood #{source}now"
                    add(group, f"{group}{account}", text, f"{source}{voice}")
    return made


def store(project, sizes=SIZES):
    ingest.store(project, records(sizes, first=project.tally.posts))
