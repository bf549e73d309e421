"""What holds for every route, including those that are added later."""

import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import URLResolver, get_resolver


def paths(patterns=None, prefix="/"):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            yield from paths(each.url_patterns, route)
        elif "<str:project>" in route:
            yield re.sub(r"<[^>]+>", "1", route.replace("<str:project>", "flood"))


@pytest.mark.parametrize("method", ["get", "post", "patch", "delete"])
def test_no_route_of_a_project_is_open_to_an_outsider_or_a_visitor(project, outsider, method):
    signed_in = Client()
    signed_in.force_login(outsider)
    for path in paths():
        assert getattr(signed_in, method)(path).status_code in (404, 405), path
        response = getattr(Client(), method)(path)
        assert response.status_code in (401, 405) or response.url.startswith("/sign-in/"), path


def test_the_api_has_a_valid_schema_and_a_page_that_needs_no_network(manager, api):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=StringIO())
    page = api(manager).get("/api/").text
    assert "swagger-ui" in page
    assert "https://" not in page
