"""Turns freshly imported posts into a project that a team has worked in for days."""

import random
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from django.contrib.auth.models import User

from annotation import flags, hints, leases, saving
from annotation.models import Member, Project, Role
from annotation.places import gazetteers
from benchmarks.scale import project as building
from benchmarks.scale import stream
from jobs import runner
from jobs import service as jobs
from jobs.models import Job
from jobs.runner import silent
from learning import assessment
from monitoring.communities import service as communities
from monitoring.questions import questions
from monitoring.tracking import service as tracking
from monitoring.triage import feed, handling
from summarization import briefings, recipes

TEAM, SAVES_EACH, CLOSED = 50, 4, 30
Step = Callable[[str], AbstractContextManager[object]]  # times a block under a name


def furnish(project: Project, data: Path, step: Step) -> None:
    building.set_up(project)
    hints.ask(project, "Who says so?", stream.HINTS)
    building.add_vectors(project, data)
    building.add_model(project)
    with step("Loading a gazetteer"):
        gazetteers.use_areas(project, "Philippines", silent)
    jobs.announce("posts changed", project.pk)
    _work(step)

    _annotate(project)
    manager = project.members.get(role=Role.MANAGER)
    for item in feed.page(manager, feed.Filter()).items[:CLOSED]:
        handling.close(manager, item.post)
    questions.add(project, "Shelters", keywords=["shelter"], templates=["people need shelter"])
    seeds = project.posts.order_by("pk").values_list("text", flat=True)[:50]
    tracking.start(project, list(seeds), use_encoder=False)
    assessment.request(project)
    communities.request(project)
    with step("Writing a briefing"):
        briefings.write_now(project, recipes.make(project), silent, "Morning")
    _work(step)


def _annotate(project: Project) -> None:
    pick, classes = random.Random(0), project.active_classes()
    for number in range(TEAM):
        user = User.objects.create_user(f"annotator{number}")
        member = Member.objects.create(project=project, user=user, role=Role.ANNOTATOR)
        for card in leases.take(member, SAVES_EACH).cards:
            saving.save(member, card.post, [pick.choice(classes)])
            if not pick.randrange(20):
                flags.add(member, card.post, "Which class?")


def _work(step: Step) -> None:
    """As the workers would, one job after another."""
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
        with step(f"The `{job.kind}` jobs"):
            runner.run(job.pk)
        job.refresh_from_db()
        assert job.state == Job.State.DONE, job.error
