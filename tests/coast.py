"""A small gazetteer of an invented coast, with the traps that real ones have."""

import tempfile
from datetime import timedelta
from pathlib import Path

from annotation import ingest
from annotation.places import gazetteers, lookup, mentions
from annotation.records import Answer, Record
from jobs.runner import silent
from tests import story

TABLE = """\
name,pcode,alt_names,ADM1_EN,ADM1_PCODE,lat,lon
Tarvolan,XA0101,Tarbolan;Tarvolan Proper,Eastern Kessar,XA01,11.25,125.0
San Orrel,XA0102,,Eastern Kessar,XA01,11.5,125.25
Hope,XA0103,,Eastern Kessar,XA01,11.75,125.5
San Orrel,XA0201,,Velmora,XA02,10.5,124.0
Peñaluz,XA0202,,Velmora,XA02,10.25,124.25
Velmora City,XA0203,,Velmora,XA02,10.0,124.5
"""


def load(project, table=TABLE, name="places.csv"):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_text(table, encoding="utf-8")
        gazetteers.use_files(project, [(path, name)], silent)
    mentions.catch_up(project)


def say(project, text, label="", hours=0):
    """A post that has been read for places. Its id is its text."""
    record = Record(text, text, story.START + timedelta(hours=hours))
    record.answers = [Answer([label])] if label else []
    ingest.store(project, [record])
    mentions.catch_up(project)
    return project.posts.get(external_id=text)


def codes(post):
    """Of its places, with None for an ambiguous name."""
    found = lookup.of_wordings([post.wording_id])[post.wording_id]
    return [each.place and each.place.code for each in found]
