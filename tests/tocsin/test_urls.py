"""Walks every URL as everyone, against the table in `routes`."""

import re
from dataclasses import replace
from io import StringIO

import orjson
import pytest
import yaml
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver

from annotation.models import Role
from learning.learners import LEARNERS
from tests import provider
from tests.conftest import join
from tests.frontend import keyword_model
from tests.tocsin import furniture
from tests.tocsin.routes import ROUTES

PEOPLE = ["visitor", "outsider", *Role.values]
# The first of PEOPLE who may, where that is no role. Whoever manages a project may found another.
FIRST = {"anyone": "visitor", "user": "outsider", "founder": "manager", "-": "manager"}
ENOUGH = {"anyone": ["visitor"], "-": ["visitor", "reviewer"]}  # where roles make no difference
INLINE_CODE = re.compile(r"<style|<script(?![^>]*(src=|application/json))|<[^<>]*\s(style|on\w+)=")
MISSING = 10**30


def views(patterns=None, prefix="/"):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            yield from views(each.url_patterns, route)
        else:
            route = route.replace("projects/<str:project>", "~")
            yield re.sub(r"<[^>]+>", "*", route), each.callback


def doors():
    """Each route with each method to try, and whom the table lets in."""
    view_of = dict(views())
    for route in ROUTES:
        api = getattr(view_of[route.path], "cls", None)
        offered = [each for each in ("post", "put", "patch", "delete") if hasattr(api, each)]
        yield route, "get", route.reads
        yield from ((route, method, route.writes) for method in offered or ["post"])


def ask(client, method, route, things, slug="harbour"):
    """The response, with its `body`. What it changed is undone."""
    thing = things.get(route.thing)
    path = route.path.replace("~", f"projects/{slug}")
    path = path.replace("*", str(getattr(thing, "pk", thing)))
    post, cookies = things["post_id"], client.cookies.copy()
    fields = {"post": post, "id": post}
    form = {"content_type": "application/json"} if path.startswith("/api/") else {}
    with transaction.atomic():
        if method == "get":
            response = client.get(path, fields)
        else:
            response = getattr(client, method)(f"{path}?id={post}", fields, **form)
        response.body = response.getvalue().decode(errors="replace")
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.update(cookies)
    return response


def verdict(response):
    if response.status_code == 302 and response.url.startswith("/sign-in/?next="):
        return "sign in"
    return {401: "sign in", 403: "forbidden", 404: "not found", 405: "not offered"}.get(
        response.status_code, "let in"
    )


def expected(route, least, person):
    if least == "scraper":
        return "sign in"
    if PEOPLE.index(person) >= PEOPLE.index(FIRST.get(least, least)):
        return "let in"
    if person == "visitor":
        return "sign in"
    return "not found" if person == "outsider" and "~" in route.path else "forbidden"


def signed_in(user, **options):
    client = Client(**options)
    client.force_login(user)
    return client


@pytest.fixture
def furnish(db, settings, monkeypatch):
    settings.OUTBOUND_HOSTS, settings.METRICS_TOKEN = [furniture.HOST], "scraper"
    keyword_model.install(monkeypatch)
    monkeypatch.setitem(LEARNERS, "fac-bert", replace(LEARNERS["fac-bert"], files=lambda _: []))
    with provider.trusted_by(settings):
        yield lambda slug, train=keyword_model.train: furniture.furnish(
            slug, User.objects.create_user(f"{slug}-manager"), train
        )


def test_the_table_has_every_url_and_no_other():
    assert sorted(dict(views())) == sorted(route.path for route in ROUTES)


def test_every_url_lets_in_those_whom_the_table_names_and_shows_them_no_secret(furnish):
    things, elsewhere = furnish("harbour"), furnish("elsewhere")
    project = things["project"]
    clients = {role: signed_in(join(project, role, role).user) for role in Role.values}
    # The outsider belongs somewhere, so that a role in the wrong project would show.
    outsider = join(elsewhere["project"], "outsider", Role.REVIEWER).user
    clients |= {"visitor": Client(), "outsider": signed_in(outsider)}
    secrets = [furniture.MASTODON_TOKEN, things["webhook"].secret, "#elsewhere"]
    faults = []
    for route, method, least in doors():
        for person in ENOUGH.get(least, PEOPLE):
            response = ask(clients[person], method, route, things)
            got, wanted = verdict(response), expected(route, least, person)
            if got != wanted and (least, got) != ("-", "not offered"):
                faults.append(f"{method} {route.path} as {person}: {got}, not {wanted}")
            faults += [f"{route.path} shows {each}" for each in secrets if each in response.body]
            if "html" in response.get("Content-Type", "") and INLINE_CODE.search(response.body):
                faults.append(f"{route.path} has an inline script or style")
            assert "default-src 'self'" in response["Content-Security-Policy"]
    assert not faults, "\n".join(faults)


def test_another_projects_things_are_like_things_that_do_not_exist(furnish):
    def train_twice(project):
        keyword_model.train(project)
        return keyword_model.train(project)

    ours, theirs = furnish("harbour"), furnish("elsewhere", train_twice)
    # Even for someone who manages both.
    user = User.objects.get(username="harbour-manager")
    theirs["project"].members.create(user=user, role=Role.MANAGER)
    client, faults = signed_in(user), []

    def outcome(method, route, things):
        with CaptureQueriesContext(connection) as queries:
            response = ask(client, method, route, things)
        writes = [each for each in queries if each["sql"].startswith(("INS", "UPD", "DEL"))]
        return response.status_code, len(writes), "#elsewhere" in response.body

    for route, method, least in doors():
        if "~" in route.path and least != "-":
            missing = outcome(method, route, dict.fromkeys(ours, MISSING))
            if (found := outcome(method, route, theirs)) != missing or found[2]:
                faults.append(f"{method} {route.path}: {found}, not {missing}")
    assert not faults, "\n".join(faults)


def test_no_other_site_can_write_with_someones_cookie(manager):
    client = signed_in(manager.user, enforce_csrf_checks=True)
    things = {route.thing: 1 for route in ROUTES} | {"post_id": 1}
    for route, method, least in doors():
        if method != "get" and least != "-":
            response = ask(client, method, route, things, "flood")
            assert response.status_code == 403, route.path


def test_a_nul_is_refused_before_the_database_is_asked(manager):
    client = signed_in(manager.user)
    for path in ["/projects/%00/", "/api/projects/flood/posts/?author=%00"]:
        response = client.get(path)
        assert (response.status_code, "NUL character" in response.text) == (400, True)
    assert client.post("/projects/flood/posts/act/", {"post": "\0"}).status_code == 400


def test_json_that_python_chokes_on_is_refused(manager):
    client = signed_in(manager.user)
    for body in ['{"name": "a", "scheme": "\\ud800"}', "[" * 100_000]:
        response = client.post("/api/projects/", body, content_type="application/json")
        assert (response.status_code, bool(response.json()["detail"])) == (400, True)


def test_the_api_has_a_valid_schema_and_a_page_that_needs_no_network(manager, api):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=StringIO())
    page = api(manager).get("/api/").text
    assert "swagger-ui" in page
    assert "https://" not in page


@pytest.mark.parametrize(
    ("accept", "read"), [("*/*", yaml.safe_load), ("application/json", orjson.loads)]
)
def test_the_schema_is_the_same_each_time_in_either_format(client, accept, read):
    first, second = (
        client.get("/api/schema/", headers={"accept": accept}).content for _ in range(2)
    )
    assert first == second
    assert "/api/projects/{project}/posts/" in read(first)["paths"]
