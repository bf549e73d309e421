"""Rounds of work, each cut by one SIGKILL at a seeded moment, and audited once all is quiet."""

import random
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import product

import orjson

from tests import story
from tests.faults import audit
from tests.faults.site import PATIENCE, soon

KINDS = {"annotating": "refit", "importing": "import", "training": "train", "scoring": "score"}
FIRST_LABELS = 30
FIRST_POSTS = 1100  # three batches to score
FILE_POSTS = 5200  # three batches to store, nearly all of them reposts
MODEL_FILES = 7


def labelled():
    return story.records(FIRST_LABELS)


def plan(kills, seed, victims):
    """Every pair of an activity and a victim comes once before any comes again."""
    pairs, rounds, pick = list(product(KINDS, victims)), [], random.Random(seed)
    while len(rounds) < kills:
        rounds += pick.sample(pairs, len(pairs))
    return rounds[:kills]


class Trial:
    def __init__(self, site, seed, kinds=None, patience=PATIENCE):
        """Jobs of `kinds` must end. By default that is all of them."""
        self.site, self.pick, self.patience = site, random.Random(seed), patience
        self.ledger, self.kinds = audit.Ledger(), kinds
        self.upload(labelled() + story.records(FIRST_POSTS, labelled=False, first=FIRST_LABELS))
        self.settle()
        for _ in range(2):  # to roll between
            site.call("train/", {"model": "quick"})
            self.settle()

    def round(self, activity, victim):
        """Seconds from the kill until no job is left. Work that ends too soon is begun again."""
        share, killed = self.pick.random(), None
        while not killed:
            with self.annotators(activity == "annotating"):
                advance = getattr(self, activity)()
                if job := self.caught(KINDS[activity], advance, share):
                    killed = time.monotonic()
                    self.kill(victim, job)
            self.settle()
            share /= 2
        seconds = time.monotonic() - killed
        audit.everything(self.site, self.ledger)
        return seconds

    # Each activity starts its work, and returns a function that says how far that is, up to 1.

    def annotating(self):
        before = len(self.ledger.labels)
        return lambda job: (len(self.ledger.labels) - before) / 12

    def importing(self):
        before = self.ledger.posts
        distinct = story.records(5, first=before) + story.records(45, False, first=before + 5)
        again = (self.pick.choice(distinct[5:]).text for _ in range(FILE_POSTS - len(distinct)))
        self.upload(
            distinct + [story.Record(f"r{before + n}", each) for n, each in enumerate(again)]
        )
        return lambda job: 0.4 + (self.site.count("annotation_post") - before) / FILE_POSTS

    def training(self):
        """The second half of a training's moments are those in which it writes its files."""
        folder = self.site.folder
        patterns = ("files/models/*", "*/home/cache/models/*")
        before = {each.name for pattern in patterns for each in folder.glob(pattern)}
        self.site.call("train/", {"epochs": 1})

        def advance(job):
            new = [each for p in patterns for each in folder.glob(p) if each.name not in before]
            files = sum(len(list(each.glob("*"))) for each in new)
            return 0.5 + 0.5 * files / MODEL_FILES if files else job.progress / 2

        return advance

    def scoring(self):
        spare = "learning_modelversion WHERE NOT live AND folder <> '' ORDER BY number DESC"
        version = self.site.rows(f"SELECT id, number FROM {spare}")[0]
        total = self.site.count("annotation_wording")
        self.site.call(f"models/{version.number}/promote/")
        read = f"learning_prediction WHERE version_id = {version.id}"
        return lambda job: 0.25 + self.site.count(read) / total

    def caught(self, kind, advance, share):
        """A job of this kind, running, with its work this far. None if it got away."""

        def look():
            jobs = [job for job in self.active() if job.kind == kind]
            running = [job for job in jobs if job.state == "running"]
            if running and advance(running[0]) >= share:
                time.sleep(self.pick.random() / 30)  # so as not to hit only just after a commit
                return [job for job in self.active() if job.id == running[0].id] or [None]
            return None if jobs or kind == "refit" else [None]

        return soon(look, f"a {kind} job", self.patience, pause=0.03)[0]

    def kill(self, victim, job):
        if victim == "web server":
            self.site.web_server().kill()
        elif victim == "worker":
            self.site.worker_of(job)[1].kill()
        elif victim == "machine":
            self.site.pull_the_plug(self.site.worker_of(job)[0])
        else:
            self.site.broker.close()
            # The hard case is a job that ends while the broker is away.
            back_at = time.monotonic() + 1 + 2 * self.pick.random()
            soon(
                lambda: time.monotonic() > back_at or job.id not in [j.id for j in self.active()],
                "time",
            )
            time.sleep(0.3)
            self.site.start_broker()

    @contextmanager
    def annotators(self, hurried):
        """People label all through a round: without a pause, if it is they who are to be hit."""
        over, most = threading.Event(), len(self.ledger.labels) + 40

        def annotate(token):
            cards = self.site.call("next/", {"count": 1}, token)["posts"]
            while cards and not over.is_set():
                label = list(story.PHRASES)[int(cards[0]["text"].split()[-1]) % len(story.PHRASES)]
                answer = {"post": cards[0]["id"], "labels": [label], "key": str(uuid.uuid4())}
                cards = self.site.call("annotations/", answer | {"next": 1}, token)["next"]["posts"]
                self.ledger.labels[uuid.UUID(answer["key"])] = (answer["post"], label)
                over.wait(0 if hurried and len(self.ledger.labels) < most else 3)

        people = self.site.annotators if hurried else self.site.annotators[:1]
        with ThreadPoolExecutor() as pool:
            working = [pool.submit(annotate, token) for token in people]
            try:
                yield
            finally:
                over.set()
        for each in working:
            each.result()

    def upload(self, records):
        self.site.call("imports/", upload=b"\n".join(orjson.dumps(r.as_json()) for r in records))
        self.ledger.posts += len(records)
        self.ledger.imported_labels += sum(len(each.answers) for each in records)

    def active(self):
        columns = "id, kind, state, progress, process"
        jobs = self.site.rows(
            f"SELECT {columns} FROM jobs_job WHERE state IN ('queued', 'running')"
        )
        return [job for job in jobs if not self.kinds or job.kind in self.kinds]

    def settle(self):
        def quiet():
            audit.no_job_failed(self.site)  # now, as a later job of its kind would clear it away
            return not self.active()

        soon(quiet, "stuck jobs to end", self.patience)
