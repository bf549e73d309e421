"""Whole requests to every route that can be read, and "save and next", through a real server."""

import time
import uuid
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlencode

from django.test import Client

from annotation import accounts
from annotation.models import Member, Project, Role
from benchmarks.peers.processes import Browser
from benchmarks.scale.asking import Draws
from jobs.models import Job
from jobs.runner import silent
from summarization import briefings, recipes
from summarization.models import Edition, SubEvent
from tests.services import until
from tests.tocsin.routes import ROUTES, Route

DRAWS, FEWEST_DRAWS, PAIRS, SAVES = 2, 6, 12, 20
# They read no post, and need a secret, another server, a draft or an upload that waits.
LEFT_OUT = {
    *("/sign-in/*/", "/join/*/", "/oidc/back/", "/metrics", "/api/~/imports/*/preview/"),
    *("/api/~/sources/*/", "/api/~/webhook/", "/api/~/editions/*/draft/document/"),
    "/~/briefings/editions/*/draft/document/",
}
Timing = dict[str, Any]


def measure(project: Project, url: str, seed: str, only: str = "") -> dict[str, Any]:
    """For each route, the times of its requests. The first is the server's first there."""
    walker = Walker(project, Draws(project, int(seed)), url)
    until(lambda: not Job.objects.filter(state__in=Job.ACTIVE).exists(), seconds=600)
    routes = [r for r in ROUTES if r.reads != "-" and r.path not in LEFT_OUT]
    figures = {route.path: list(walker.read(route)) for route in routes if only in route.path}
    if only in "Save and next":
        figures["Save and next"] = [*walker.save(1, []), *walker.save(2, ["es"])]
    return figures


class Walker:
    def __init__(self, project: Project, draws: Draws, url: str) -> None:
        self.project, self.draws, self.url = project, draws, url
        self.manager = self._signed_in(project.members.get(user=accounts.owner()))
        self.annotator = self._signed_in(self._member(0))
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
        cases = list(self.draws.cases(route, PAIRS))
        for names in cases:
            for turn in range(max(DRAWS, FEWEST_DRAWS // len(cases))):
                url, started = self._url(route, names), time.perf_counter()
                people[turn % 2].get(url)
                yield {"url": url, "seconds": time.perf_counter() - started}

    def save(self, number: int, languages: list[str]) -> Iterator[Timing]:
        member = self._member(number)
        member.languages = languages
        member.save()
        send, api = self._signed_in(member).post, f"/api/projects/{self.project.slug}"
        hand = send(f"{api}/next/", json={"count": 3}).json()
        for _ in range(SAVES):
            if not hand["posts"]:
                return
            answer = {"post": hand["posts"][0]["id"], "labels": self.draws.classes[:1], "next": 3}
            url, started = f"{api}/annotations/", time.perf_counter()
            hand = send(url, json=answer | {"key": uuid.uuid4().hex}).json()["next"]
            yield {"url": url, "seconds": time.perf_counter() - started}

    def _member(self, number: int) -> Member:
        return self.project.members.get(user__username=f"annotator{number}")

    def _url(self, route: Route, names: list[str]) -> str:
        path = route.path.replace("~", f"projects/{self.project.slug}")
        path = path.replace("*", str(self.things[route.thing]()))
        return f"{path}?{urlencode(self.draws.query(names))}".rstrip("?")

    def _signed_in(self, member: Member) -> Browser:
        client, browser = Client(), Browser(self.url)
        client.force_login(member.user)
        browser.cookies.update({name: each.value for name, each in client.cookies.items()})
        browser.get("/")
        browser.headers["X-CSRFToken"] = browser.cookies["tocsin_csrf"]
        return browser
