from datetime import timedelta
from typing import Any

from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from annotation import queue
from annotation.classes import successors
from annotation.models import Member, Project
from frontend import advice, quality, volume, volume_chart
from frontend.job_titles import JOB_TITLES
from frontend.pages import PageRequest, outdating, project_page
from frontend.views.classes import label_counts
from frontend.views.model import trainings
from jobs import service as jobs
from jobs.models import Job
from learning import assessment, scoring, serving
from learning.models import ModelVersion
from monitoring.triage import feed

MOST_CHARTED_AT_ONCE = 10_000  # posts
NEWEST_SHOWN = 3
FAILURES_SHOWN_FOR = timedelta(days=1)


@project_page()
def home(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    live, work = serving.live_version(project), _work(project)
    assessed = assessment.latest(project)
    enough = assessed is not None and assessed.labels.state == "flat"
    shown = {
        **work,
        **_live(project),
        "assessed": assessed,
        "step": advice.next_step(member, live, work["kinds"], enough),
        "budget": queue.budget(project),
        "live": live,
        "quality": quality.of(live),
        "trainings": trainings(project),
        "stage": _stage(project, live, work["kinds"]),
        "triaged": project.priorities or project.classes.filter(actionable=True).exists(),
    }
    if project.tally.posts <= MOST_CHARTED_AT_ONCE:
        shown |= _volume(project) | {"alerts": feed.open_alerts(project)}
    return render(request, "frontend/home.html", shown)


@project_page()
def by_class(request: PageRequest, member: Member) -> HttpResponse:
    """The chart of a large project, which follows the page so that nothing else waits for it."""
    live = serving.live_version(member.project)
    return render(request, "frontend/home_volume.html", _volume(member.project) | {"live": live})


@project_page()
def alerts(request: PageRequest, member: Member) -> HttpResponse:
    """The count of alerts, which follows a large project's page, and is polled in a live one."""
    project = member.project
    following = project.sources.filter(paused=False, finished=False).exists()
    shown = {"alerts": feed.open_alerts(project), "following": following}
    return render(request, "frontend/home_alerts.html", shown)


@project_page()
def work(request: PageRequest, member: Member) -> HttpResponse:
    """The home page's card on background work, which it polls while there is any."""
    return _polled(request, "frontend/home_work.html", member.project, _work(member.project))


@project_page()
def live_posts(request: PageRequest, member: Member) -> HttpResponse:
    """The card on sources, which the page polls while any is read, with what arrivals change."""
    shown = _live(member.project) | _work(member.project) | {"polled": True}
    return _polled(request, "frontend/home_live.html", member.project, shown)


def _polled(
    request: PageRequest, template: str, project: Project, shown: dict[str, Any]
) -> HttpResponse:
    """One card, and the whole page anew if its advice and its score have been overtaken."""
    stage = _stage(project, serving.live_version(project), shown["kinds"])
    response = render(request, template, shown)
    return response if request.GET.get("stage", stage) == stage else outdating(response)


def _stage(project: Project, live: ModelVersion | None, busy: set[str]) -> str:
    reached = [project.tally.posts and "posts", live and live.kind, "train" in busy and "training"]
    return " ".join(each for each in reached if each)


def _live(project: Project) -> dict[str, Any]:
    if not (sources := list(project.sources.all())):
        return {}
    newest = project.posts.order_by("-pk").select_related("wording__prediction")
    return {
        "sources": sources,
        "following": any(not (each.paused or each.finished) for each in sources),
        "newest": newest[:NEWEST_SHOWN] if any(each.added for each in sources) else [],
        "class_by_id": successors(project),
    }


def _volume(project: Project) -> dict[str, Any]:
    counted, labels = volume.of(project), label_counts(project)
    chart = volume_chart.of(counted, project.active_classes())
    rows = [(each, each.post_class and labels[each.post_class.pk]) for each in chart.series]
    rescoring = Job.objects.filter(project_id=project.pk, kind="score", state__in=Job.ACTIVE)
    return {"volume": counted, "chart": chart, "by_class": rows, "rescoring": rescoring.exists()}


def _work(project: Project) -> dict[str, Any]:
    ours = Job.objects.filter(project_id=project.pk).exclude(kind="poll")  # sources have a card
    kinds = set(ours.filter(state__in=Job.ACTIVE).values_list("kind", flat=True))
    # A failure is no news once the same kind of work has succeeded.
    last_ended = ours.filter(state__in=["done", "failed"]).values("kind").annotate(last=Max("pk"))
    failed = ours.filter(
        pk__in=last_ended.values("last"),
        state="failed",
        finished_at__gte=timezone.now() - FAILURES_SHOWN_FOR,
    )
    backlog = scoring.backlog(project)
    return {
        "kinds": kinds,
        "under_way": [JOB_TITLES[kind] for kind in sorted(kinds)],
        "failures": [(JOB_TITLES[job.kind], job) for job in failed],
        "unserved": jobs.unserved_queues(),
        "queues": jobs.queues(),
        "backlog": backlog,
        "read": project.tally.wordings - backlog,
    }
