"""Precision at 20 on CrisisLexT26, in a project that is given no label of the posts judged."""

import random
import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

from django.db.models import QuerySet

from annotation import accounts, classes, ingest, projects, text_index
from annotation.models import Post, Project
from annotation.records import Answer, Record
from annotation.schemes import Entry
from benchmarks import datasets
from jobs.runner import silent
from learning import encoders, predictions, serving, training
from monitoring.questions import questions
from monitoring.search import index, service
from monitoring.search.service import Asked
from summarization.summarizers.terms import STOP_WORDS

TOP = 20
JUDGED = {
    "casualties": ("Affected individuals", "people killed or injured"),
    "damage": ("Infrastructure and utilities", "damaged buildings and roads"),
    "danger": ("Caution and advice", "warnings and safety advice"),
    "services": ("Donations and volunteering", "donations and volunteers"),
}
ENGLISH_EVENTS = (
    *("2012_Colorado_wildfires", "2013_Bohol_earthquake"),
    *("2013_Alberta_floods", "2013_NY_train_crash"),
)
LABELS_FOR_THE_MODEL = 1000
NAMES_TRIED = 100


def main(data: Path, english: bool) -> None:
    others = datasets.read(data / "languages" / "t26-english.jsonl")
    posts = [each for each in others if each["event"] in ENGLISH_EVENTS]
    posts = posts if english else datasets.read(data / "languages" / "t26-other.jsonl")
    project = projects.create("English" if english else "Other", accounts.owner())
    projects.change(project, encoder=encoders.MULTILINGUAL)
    ingest.store(project, [Record(each["id"], each["text"]) for each in posts])
    index.complete(project, silent)
    judged = project.posts.filter(pk__lte=project.posts.latest("pk").pk)
    judged = judged if english else judged.exclude(wording__language="en")
    types = {each["id"]: each.get("label") for each in posts}
    type_of = {pk: types[id] for pk, id in judged.values_list("pk", "external_id")}

    def show(title: str, ranked: Callable[[str], Sequence[int]]) -> None:
        shares = [
            sum(type_of[pk] == wanted for pk in ranked(slug)) / TOP
            for slug, (wanted, _) in JUDGED.items()
        ]
        print(f"| {title} | {' | '.join(f'{each:.2f}' for each in shares)} | {mean(shares):.3f} |")

    def found(asked: Asked) -> list[int]:
        return [hit.post for hit in service.find(project, asked, judged, TOP).hits]

    def whole(slug: str) -> str:
        return " ".join(" ".join(part) for part in questions.named(project, slug).query[1:])

    bm25 = _bm25(judged)
    print(f"{judged.values('wording').distinct().count():,} distinct texts are judged.\n")
    print(f"| | {' | '.join(JUDGED)} | Mean |\n|---|{'---:|' * (len(JUDGED) + 1)}")
    show("Standing question", lambda slug: found(Asked(question=slug)))
    show("BM25, with all of the question's words", lambda slug: bm25(whole(slug)))
    show("Search, with a short query", lambda slug: found(Asked(JUDGED[slug][1])))
    show("BM25, with the short query", lambda slug: bm25(JUDGED[slug][1]))
    kept = _rare_words_kept(project)
    _train(project, [each for each in others if each["event"] not in ENGLISH_EVENTS])
    show("Standing question, with a model", lambda slug: found(Asked(question=slug)))
    print(f"\nOf the texts with a rare word, a search for it has {kept:.1%} in its first {TOP}.")


def _bm25(posts: QuerySet[Post]) -> Callable[[str], list[int]]:
    """SQLite's, over stems, with one post for each text."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE posts USING fts5(text, tokenize=porter)")
    first = dict(posts.order_by("-pk").values_list("wording__joined_tokens", "pk"))
    database.executemany("INSERT INTO posts (text, rowid) VALUES (?, ?)", first.items())

    def ranked(query: str) -> list[int]:
        terms = set(text_index.terms(query)) - STOP_WORDS - {"number", "location"}
        any_term = " OR ".join(f'"{term}"' for term in sorted(terms))
        rows = database.execute("SELECT rowid FROM posts(?) ORDER BY rank LIMIT ?", [any_term, TOP])
        return [pk for (pk,) in rows]

    return ranked


def _rare_words_kept(project: Project) -> float:
    terms = {each.pk: set(text_index.terms(str(each))) for each in project.wordings.all()}
    counts = Counter(term for own in terms.values() for term in own - STOP_WORDS)
    rare = sorted(term for term, count in counts.items() if 2 <= count <= TOP)
    shares = []
    for term in random.Random(0).sample(rare, NAMES_TRIED):
        hits = service.find(project, Asked(term), None, TOP).hits
        shares.append(sum(term in terms[hit.wording] for hit in hits) / counts[term])
    return mean(shares)


def _train(project: Project, posts: Sequence[datasets.Post]) -> None:
    """The quick model, on whether English posts of other events are informative."""
    names = ["not informative", "informative"]
    classes.ensure(project, [Entry(name) for name in names])
    labelled = [
        Record(each["id"], each["text"], answers=[Answer([names[each["informative"]]])])
        for each in random.Random(0).sample(posts, LABELS_FOR_THE_MODEL)
    ]
    ingest.store(project, labelled)
    training.run_here(project, training.Options("quick"), silent)
    predictions.ensure(serving.live(project), project.wordings.all())
    index.complete(project, silent)
