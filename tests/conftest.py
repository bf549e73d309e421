"""The cast that all tests share: a manager, two annotators and an outsider, around one project."""

import os

import pytest
from django.contrib.auth.models import User
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from annotation import projects
from annotation.models import Member, Role
from annotation.schemes import Entry
from jobs import runner
from jobs.models import Job
from tests import story

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs everything, so a skip there means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """The folder of a tiny encoder with random weights."""
    from tests import tiny_encoder

    return str(tiny_encoder.build(tmp_path_factory.mktemp("encoder")))


@pytest.fixture
def project(db):
    """Empty, with the classes damage, needs and irrelevant."""
    user = User.objects.create_superuser("manager")
    return projects.create("Flood", user, [Entry(name) for name in story.PHRASES])


@pytest.fixture
def learnable(project, encoder, settings):
    """The same project, set to learn with the tiny encoder."""
    settings.ENCODERS = [encoder]
    projects.change(project, encoder=encoder, retrain_every=0)
    return project


def join(project, username, role):
    user = User.objects.create_user(username)
    return Member.objects.create(project=project, user=user, role=role)


@pytest.fixture
def manager(project):
    return project.members.get(role=Role.MANAGER)


@pytest.fixture
def first(project):
    return join(project, "first", Role.ANNOTATOR)


@pytest.fixture
def second(project):
    return join(project, "second", Role.ANNOTATOR)


@pytest.fixture
def reviewer(project):
    return join(project, "reviewer", Role.REVIEWER)


@pytest.fixture
def viewer(project):
    return join(project, "viewer", Role.VIEWER)


@pytest.fixture
def outsider(db):
    return User.objects.create_user("outsider")


@pytest.fixture
def api():
    """`api(member)` or `api(user)` is a client that is signed in as them."""

    def signed_in(who):
        client = APIClient()
        client.force_login(getattr(who, "user", who))
        return client

    return signed_in


@pytest.fixture
def work(db):
    """`work()` does the waiting jobs, and those they ask for, as the workers would."""

    def run_waiting(*kinds):
        waiting = Job.objects.filter(state="queued").order_by("pk")
        while job := (waiting.filter(kind__in=kinds) if kinds else waiting).first():
            runner.run(job.pk)
            job.refresh_from_db()
            assert job.state == "done", job.error

    return run_waiting
