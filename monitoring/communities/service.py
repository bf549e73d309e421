"""Asking for a project's communities, the job that finds them, and what it left."""

from typing import Any

from django.db import transaction
from django.db.models import Max, Prefetch

from annotation import languages, times
from annotation.models import Project
from annotation.search import PostFilter
from jobs import service as jobs
from jobs.models import Job
from jobs.runner import Report
from monitoring.communities import describing, gathering, names, network
from monitoring.communities.network import NOBODY
from monitoring.models.communities import Community, Network, Trait

# Each way of pruning, with its title and what `network.partition` takes.
PRUNINGS = {
    "auto": ("Where enough is left", None),
    "always": ("Always", True),
    "never": ("Never", False),
}
SAMPLE = 1000  # of the newest posts: a request can't look through a million


def request(
    project: Project, pruning: str = "auto", language: str = "", since: str = "", until: str = ""
) -> Job:
    """A time with no offset is in the project's zone."""
    code = (languages.typed(language) or languages.UNDETERMINED) if language else ""
    _window(project, since, until)
    asked = {"pruning": pruning, "language": code, "since": since, "until": until}
    return jobs.request("communities", project.pk, key="", **asked)


def latest_job(project: Project) -> Job | None:
    return jobs.latest("communities", project.pk)


def current(project: Project) -> Network | None:
    # Joined: Django prefetches a foreign key by a chain of ORs, and SQLite takes a thousand.
    traits = Prefetch("communities__traits", Trait.objects.select_related("post"))
    related = (traits, "communities__names")
    return Network.objects.filter(project=project).prefetch_related(*related).first()


def is_outdated(found: Network) -> bool:
    return found.basis != _basis(found.project)


def seems_to_have_authors(project: Project) -> bool:
    return any(project.posts.order_by("-pk").values_list("author", flat=True)[:SAMPLE])


def run(job: Job, report: Report) -> dict[str, int]:
    """The `communities` job. Every member can read a job's result, so it holds only a count."""
    project, asked = Project.objects.get(pk=job.project_id), job.params
    basis, posts = _basis(project), _window(project, asked["since"], asked["until"]).posts(project)
    talk = gathering.read(project, posts, asked["language"], report)

    report("Finding the communities", 0.6)
    reposting, accounts = talk.reposted != NOBODY, len(talk.names)
    reposts = network.counts(talk.author[reposting], talk.reposted[reposting], (accounts, accounts))
    found = network.partition(reposts, PRUNINGS[asked["pruning"]][1])

    report("Describing them", 0.8)
    communities, traits = describing.describe(talk, found)
    if communities:
        names.anchor(communities, talk, found)
    with transaction.atomic():
        Network.objects.filter(project=project).delete()
        stored = Network.objects.create(
            project=project,
            asked=asked,
            basis=basis,
            posts=len(talk.post),
            accounts=accounts,
            reposts=int(reposting.sum()),
            pruned=found.pruned,
            kept_accounts=int(found.sizes.sum()),
            kept_reposts=int(found.reposts.sum()),
            found=len(found.sizes),
            modularity=found.modularity,
            stability=found.stability,
        )
        for community in communities:
            community.network = stored
        Community.objects.bulk_create(communities)
        Trait.objects.bulk_create(traits)
        if communities:
            names.carry_over(project, communities, talk, found)
    return {"communities": len(communities)}


def _basis(project: Project) -> str:
    state: dict[str, Any] = project.posts.aggregate(last=Max("pk"))
    return f"{project.tally.posts} posts up to {state['last']}"


def _window(project: Project, since: str, until: str) -> PostFilter:
    start, end = times.window(since, until, project.zone)
    return PostFilter(since=start, until=end)
