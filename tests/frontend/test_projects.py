"""The list of projects, and making one."""

import pytest

from annotation import projects
from annotation.models import Project
from annotation.schemes import OCHA

NEW = {"name": "Cyclone Idai", "time_zone": "Africa/Maputo", "scheme": "ocha"}


def test_people_see_only_their_own_projects(browse, first, outsider):
    assert "Flood" in browse(first).get("/").text
    page = browse(outsider).get("/").text
    assert "Flood" not in page
    assert "Ask a manager for an invitation" in page


def test_a_project_s_name_stays_text(browse, manager):
    projects.change(manager.project, name="<img src=x>")
    for path in ("/", "/projects/flood/", "/projects/flood/settings/"):
        assert "<img src=x>" not in browse(manager).get(path).text


def test_a_new_project_gets_the_ocha_classes_and_leads_to_its_files(browse, manager):
    assert browse(manager).post("/new/", NEW).url == "/projects/cyclone-idai/files/"
    made = projects.named("Cyclone Idai")
    assert made.time_zone == "Africa/Maputo"
    assert [each.name for each in made.active_classes()] == [each.name for each in OCHA]


def test_own_classes_come_one_to_a_line_with_what_belongs_in_them(browse, manager):
    browse(manager).post("/new/", NEW | {"scheme": "own", "own": "Water: wells: dry\r\n\r\nFood"})
    found = projects.named("Cyclone Idai").classes.values_list("name", "description")
    assert list(found) == [("Water", "wells: dry"), ("Food", "")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "flood"}, "There is already a project called"),
        ({"scheme": "own", "own": "Water"}, "Name at least two classes"),
        ({"scheme": "own", "own": "Water\n: no name"}, "A class needs a name"),
    ],
)
def test_a_refused_project_keeps_what_was_typed(browse, manager, change, message):
    page = browse(manager).post("/new/", NEW | change).text
    assert message in page
    assert '"Africa/Maputo" selected' in page
    assert Project.objects.count() == 1


def test_an_annotator_cannot_make_a_project(browse, first):
    assert "New project" not in browse(first).get("/").text
    assert browse(first).post("/new/", NEW).status_code == 403
