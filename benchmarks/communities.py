"""Communities: how well planted ones are found, and how fast, beside NetworkX's Louvain.

    TOCSIN_HOME=EMPTY_FOLDER python -m benchmarks.communities [--reposts N]

The network is generated. Its accounts are busy and popular by power laws, and a share of the
reposts stray from their community.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import networkx
import numpy as np
import orjson
from sklearn.metrics import adjusted_rand_score

from tocsin import cli

cli.set_up()

from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402

from annotation import accounts, bulk, ingest, projects  # noqa: E402
from annotation.models import Post, Project, Tally  # noqa: E402
from annotation.records import Record  # noqa: E402
from annotation.schemes import OCHA  # noqa: E402
from jobs import runner  # noqa: E402
from monitoring.communities import network  # noqa: E402
from monitoring.communities.network import NOBODY, Integers  # noqa: E402

GROUPS, REPOSTS_PER_ACCOUNT = 12, 5
COLUMNS = "project_id external_id text wording_id author repost_of_author language split metadata"
TOWNS = ["Houston, TX", "Manila", "São Paulo", "Kyiv", "Earth", "", "Lagos, Nigeria"]


def generated(reposts: int, straying: float) -> tuple[Integers, Integers]:
    """Who reposts, and whom. An account's community is its number modulo `GROUPS`."""
    draw, size = np.random.default_rng(0), reposts // REPOSTS_PER_ACCOUNT // GROUPS

    def ranks(exponent: float) -> Integers:
        weights = np.arange(1, size + 1) ** -exponent
        return draw.choice(size, reposts, p=weights / weights.sum())

    own = draw.integers(GROUPS, size=reposts)
    other = (own + draw.integers(1, GROUPS, size=reposts)) % GROUPS
    who = draw.permutation(size)[ranks(0.7)] * GROUPS + own
    whom = ranks(1.1) * GROUPS + np.where(draw.random(reposts) < straying, other, own)
    return who[who != whom], whom[who != whom]


def filled(reposts: int) -> Project:
    """Each reposted account has one post. The reposts go straight into their table, for speed."""
    project = projects.create(f"reposts {reposts}", accounts.owner(), OCHA)
    who, whom = (each.tolist() for each in generated(reposts, 0.1))
    texts = {n: f"Report {n} #flood #side{n % GROUPS} #topic{n % 999}" for n in set(whom)}
    ingest.store(project, [Record(f"o{n}", texts[n], None, f"a{n}", "", "en") for n in texts])
    wordings = dict(project.posts.values_list("author", "wording"))
    profiles = [
        orjson.dumps({"author_location": town, "bot_score": at / 10}).decode()
        for at, town in enumerate(TOWNS)
    ]
    rows = [
        (
            project.pk,
            str(at),
            f"RT @a{b}: {texts[b]}",
            wordings[f"a{b}"],
            f"a{a}",
            f"a{b}",
            "en",
            "",
            profiles[a % len(TOWNS)],
        )
        for at, (a, b) in enumerate(zip(who, whom, strict=True))
    ]
    with transaction.atomic():
        bulk.insert(Post, COLUMNS.split(), rows)
        Tally.objects.filter(project=project).update(posts=len(texts) + len(rows))
    return projects.named(project.slug)


def timed(work: Callable[[], Any]) -> tuple[Any, str]:
    wall, processor = time.perf_counter(), time.process_time()
    result = work()
    return result, f"{time.perf_counter() - wall:.2f} s ({time.process_time() - processor:.2f} CPU)"


def compare(reposts: int, straying: float, prune: bool) -> None:
    size = reposts // REPOSTS_PER_ACCOUNT
    counts = network.counts(*generated(reposts, straying), (size, size))
    found, ours = timed(lambda: network.partition(counts, prune))
    [kept] = np.nonzero(found.community != NOBODY)
    graph = networkx.from_scipy_sparse_array((found.reposts + found.reposts.T)[kept][:, kept])
    groups, theirs = timed(lambda: networkx.community.louvain_communities(graph, seed=0))
    labels = np.zeros(len(kept), int)
    for number, group in enumerate(groups):
        labels[list(group)] = number
    scores = [adjusted_rand_score(kept % GROUPS, each) for each in (found.community[kept], labels)]
    print(
        f"| {straying:.0%} | {'yes' if prune else 'no'} | {len(kept):,} | {scores[0]:.3f} "
        f"| {scores[1]:.3f} | {ours} | {theirs} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reposts", type=int, default=1_000_000)
    reposts = parser.parse_args().reposts
    cli.migrate()
    print(f"| Straying, of {reposts // 20:,} | Pruned | Accounts | ARI | NetworkX's | Time | Its |")
    network.partition(network.counts(*generated(1000, 0), (200, 200)))  # imports the library
    for straying in (0.1, 0.3):
        for prune in (True, False):
            compare(reposts // 20, straying, prune)

    project = projects.find(f"reposts {reposts}") or filled(reposts)
    client = Client(headers={"host": "localhost"})
    client.force_login(accounts.owner())
    print(f"\n{project.tally.posts:,} posts on {connection.vendor}")
    for pruning in ("never", "auto"):
        asked = {"pruning": pruning, "language": "", "since": "", "until": ""}
        job, taken = timed(
            lambda asked=asked: runner.run_here("communities", project.pk, runner.silent, **asked)
        )
        print(f"The job, with pruning {pruning}: {taken}, {job.result}")
    for url in 2 * [f"{root}/projects/{project.slug}/communities/" for root in ("", "/api")]:
        response, taken = timed(lambda url=url: client.get(url))
        print(f"{url}: {response.status_code} in {taken}")


if __name__ == "__main__":
    main()
