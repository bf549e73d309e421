"""Whole requests to every route that can be read, and "save and next", in this process."""

import uuid
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.db import connection
from django.test import Client

from annotation import accounts
from annotation.models import Member, Project, Role
from benchmarks.scale import clocks
from benchmarks.scale.asking import Draws
from jobs.models import Job
from jobs.runner import silent
from summarization import briefings, recipes
from summarization.models import Edition, SubEvent
from tests.tocsin.routes import ROUTES, Route

DRAWS, PAIRS, SAVES = 2, 12, 20
# They read no post, and need a secret, another server, a draft or an upload that waits.
LEFT_OUT = {
    *("/sign-in/*/", "/join/*/", "/oidc/back/", "/metrics", "/api/~/imports/*/preview/"),
    *("/api/~/sources/*/", "/api/~/webhook/", "/api/~/editions/*/draft/document/"),
    "/~/briefings/editions/*/draft/document/",
}
Timing = dict[str, Any]


def measure(project: Project, postmaster: int, seed: str, only: str = "") -> dict[str, Any]:
    """For each route, the times of its requests."""
    backend = connection.connection.info.backend_pid if postmaster else 0
    walker = Walker(project, Draws(project, int(seed)), partial(clocks.timing, postmaster, backend))
    routes = [r for r in ROUTES if r.reads != "-" and r.path not in LEFT_OUT]
    figures = {route.path: list(walker.read(route)) for route in routes if only in route.path}
    if only in "Save and next":
        figures["Save and next"] = [*walker.save(1, []), *walker.save(2, ["es"])]
    return figures


class Walker:
    def __init__(self, project: Project, draws: Draws, timing: Callable[[], Any]) -> None:
        self.project, self.draws, self.timing = project, draws, timing
        self.manager = _client(project.members.get(user=accounts.owner()))
        self.annotator = _client(self._member(0))
        edition = Edition.objects.filter(briefing__in=project.briefings.exclude(name="")).last()
        assert edition
        if not SubEvent.objects.exists():
            briefings.write_now(project, recipes.make(project, "sub-events"), silent, "Noon")
        self.things: dict[str, Callable[[], Any]] = {
            "": str,
            "post": lambda: draws.post().pk,
            "post_id": lambda: draws.post().external_id,
            "class": lambda: project.active_classes()[0].pk,
            "job": lambda: Job.objects.filter(project_id=project.pk).latest("pk").pk,
            "import": lambda: project.imports.latest("pk").pk,
            "member": lambda: self._member(0).pk,
            "version": lambda: 1,
            "question": lambda: "shelters",
            "briefing": lambda: edition.briefing_id,
            "edition": lambda: edition.pk,
            "sub_event": lambda: SubEvent.objects.latest("pk").pk,
        }

    def read(self, route: Route) -> Iterator[Timing]:
        """As a manager, and in turn as an annotator, from whom some answers are kept."""
        people = [self.manager, self.annotator if route.reads == Role.VIEWER else self.manager]
        for number, names in enumerate(self.draws.cases(route, PAIRS)):
            if not number:  # a process compiles a template and loads a model once
                self.manager.get(self._url(route, names)).getvalue()
            for turn in range(DRAWS):
                url = self._url(route, names)
                with self.timing() as spent:
                    response = people[turn % 2].get(url, follow=True)
                    response.getvalue()
                assert response.status_code == 200, (url, response.getvalue())
                yield {"url": url, "filters": names, **vars(spent)}

    def save(self, number: int, languages: list[str]) -> Iterator[Timing]:
        member = self._member(number)
        member.languages = languages
        member.save()
        send = partial(_client(member).post, content_type="application/json")
        api = f"/api/projects/{self.project.slug}"
        hand = send(f"{api}/next/", {"count": 3}).json()
        for _ in range(SAVES):
            if not hand["posts"]:
                return
            answer = {"post": hand["posts"][0]["id"], "labels": self.draws.classes[:1], "next": 3}
            with self.timing() as spent:
                hand = send(f"{api}/annotations/", answer | {"key": uuid.uuid4()}).json()["next"]
            yield {"url": f"{api}/annotations/", "filters": languages, **vars(spent)}

    def _member(self, number: int) -> Member:
        return self.project.members.get(user__username=f"annotator{number}")

    def _url(self, route: Route, names: list[str]) -> str:
        path = route.path.replace("~", f"projects/{self.project.slug}")
        path = path.replace("*", str(self.things[route.thing]()))
        return f"{path}?{urlencode(self.draws.query(names))}".rstrip("?")


def _client(member: Member) -> Client:
    client = Client(headers={"host": "localhost"})
    client.force_login(member.user)
    return client
