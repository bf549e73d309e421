"""The frame that all pages share: signing in, roles, navigation and error pages."""

from django.template.loader import render_to_string

from annotation import accounts


def test_a_stranger_is_sent_to_sign_in_and_then_back(client, project):
    assert client.get("/projects/flood/").url == "/sign-in/?next=/projects/flood/"


def test_a_link_signs_in_once_and_a_head_request_leaves_it_unused(client, manager):
    link = accounts.sign_in_link(manager.user, "")
    assert client.head(link).status_code == 200
    assert "Flood" in client.get(link, follow=True).text
    client.post("/sign-out/")
    assert "has been used or has expired" in client.get(link, follow=True).text


def test_an_outsider_cannot_tell_a_project_from_none(api, project, outsider):
    response = api(outsider).get("/projects/flood/")
    assert response.status_code == 404
    assert "You are not in a project" in response.text


def test_the_navigation_marks_the_current_page(api, first):
    assert (
        '<a href="/projects/flood/" aria-current="page">' in api(first).get("/projects/flood/").text
    )


def test_the_page_for_a_crash_needs_no_request_or_database():
    assert "Something broke" in render_to_string("500.html")
