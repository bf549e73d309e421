"""The solver beside the thesis's program in CBC, and whole briefings over Hagupit's stream."""

import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pulp

from annotation.models import Project
from benchmarks.briefings import projects
from jobs.runner import silent
from summarization import briefings, pool, recipes
from summarization.reading import Reading
from summarization.summarizers import coverage, methods
from summarization.summarizers.candidates import Candidate

Result = TypeVar("Result")

DISTINCT_POSTS = 5000
WORDS = 200
REPEATS = 3
DAY = {"since": "2014-12-04", "until": "2014-12-04"}


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def as_in_the_thesis(posts: Sequence[Candidate], objective: methods.Objective) -> list[int]:
    """Equations 4.4 to 4.7 as they stand, with PuLP's own CBC."""
    program = pulp.LpProblem("ratsum", pulp.LpMaximize)
    t = [program.add_variable(f"t{j}", cat=pulp.LpBinary) for j in range(len(posts))]
    terms = sorted(objective.weights)
    u = {term: program.add_variable(f"u{i}", cat=pulp.LpBinary) for i, term in enumerate(terms)}
    program += pulp.lpDot(map(objective.reward, posts), t) + pulp.lpSum(
        objective.weights[term] * u[term] for term in terms
    )
    program += pulp.lpDot([each.length for each in posts], t) <= WORDS
    having = defaultdict(list)
    for post, chosen in zip(posts, t, strict=True):
        own = sorted(objective.concepts(post))
        program += pulp.lpSum(u[term] for term in own) >= len(own) * chosen
        for term in own:
            having[term].append(chosen)
    for term in terms:
        program += pulp.lpSum(having[term]) >= u[term]
    program.solve(pulp.PULP_CBC_CMD(msg=False))
    assert program.sol_status == pulp.LpSolutionOptimal
    return [j for j, chosen in enumerate(t) if chosen.value() > 0.5]


def against_cbc(posts: Sequence[Candidate]) -> None:
    """Both sides are timed from the same terms and weights to the chosen posts."""
    objective = methods.rationale_coverage(posts)
    lengths, concepts = [each.length for each in posts], list(map(objective.concepts, posts))
    rewards = list(map(objective.reward, posts))

    def program() -> coverage.Coverage:
        return coverage.Coverage.of(lengths, rewards, concepts, objective.weights, WORDS)

    solution, ours = timed(lambda: coverage.solve(program()))
    chosen, theirs = timed(lambda: as_in_the_thesis(posts, objective))
    print(
        f"{len(posts):,} distinct posts: CBC {theirs:.2f} s, Tocsin {ours:.2f} s, "
        f"{theirs / ours:.0f} times as fast, at {solution.value / program().value(chosen):.2%} of "
        f"its objective, with a stated gap of {solution.gap:.2%}",
        flush=True,
    )


def whole(project: Project, title: str, **asked: Any) -> None:
    """From the database to a stored edition. A first run makes the vectors and parses it lacks."""
    recipe = recipes.make(project, **asked)
    runs = [timed(lambda: briefings.write_now(project, recipe, silent)) for _ in range(1 + REPEATS)]
    (edition, first), later = runs[0], statistics.median(seconds for _, seconds in runs[1:])
    reading, read = timed(lambda: Reading(edition).as_json())
    print(
        f"{title}: {edition.posts:,} posts, {later:.2f} s ({first:.2f} s the first time), "
        f"gap {reading['gap']:.2%}; reading it {1000 * read:.0f} ms",
        flush=True,
    )


def main(data: Path) -> None:
    project = projects.hagupit(data)
    posts = pool.load(project, project.posts.filter(created_at__date=DAY["since"]), {})
    print(f"4 December has {len(posts):,} distinct posts")
    against_cbc(posts[:DISTINCT_POSTS])

    # No class of the stream has 25,000 posts in a day, so the day's classes are taken as one.
    every = [each.name for each in project.active_classes()]
    whole(project, "4 December as one class", labels=every, **DAY)
    whole(project, "4 December, overall", **DAY)
    whole(project, "4 December, by class", view="classes", **DAY)
    whole(project, "4 December, timeline", view="timeline", **DAY)
    whole(project, "4 December, sub-events", view="sub-events", **DAY)
    whole(project, "4 December, SCC", method="scc", minimum=2, **DAY)
    whole(project, "One hour, by class", view="classes", hours=1, until="2014-12-04T01:00")

    options = [f"--label={name}" for name in every] + [f"--{k}={v}" for k, v in DAY.items()]
    command = [sys.executable, "-m", "tocsin", "summarize", project.slug, "--json", *options]
    _, seconds = timed(lambda: subprocess.run(command, check=True, capture_output=True))
    print(f"tocsin summarize, 4 December as one class, from the shell: {seconds:.2f} s")
