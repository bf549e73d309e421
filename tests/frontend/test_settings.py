"""A project's settings and its classes."""

import pytest

from annotation import ingest
from annotation.models import Project
from frontend.views.settings import SettingsForm
from tests import story

SETTINGS = "/projects/flood/settings/"
CLASSES = f"{SETTINGS}classes/"


def as_shown(client):
    """The form as a browser would send it, untouched."""
    values = {field.name: field.value() for field in client.get(SETTINGS).context["form"]}
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


def names(project):
    return [each.name for each in project.active_classes()]


def act(client, project, name, action, **more):
    path = f"{CLASSES}{project.classes.get(name=name).pk}/act/"
    return client.post(path, {"action": action, **more}, follow=True).text


def test_every_setting_is_on_the_page(browse, manager):
    on_pages_of_their_own = {"hint_question", "hint_answers", "retention_days"}
    settings = {field.name for field in Project._meta.fields} - on_pages_of_their_own
    settings -= {"id", "slug", "created_at", "deleting"}
    assert set(SettingsForm.base_fields) == settings
    page = browse(manager).get(SETTINGS).text
    assert all(f'name="{name}"' in page for name in settings)


def test_saving_the_untouched_form_changes_nothing(browse, manager):
    before, client = Project.objects.values().get(), browse(manager)
    assert client.post(SETTINGS, as_shown(client)).status_code == 302
    assert Project.objects.values().get() == before


def test_shares_are_read_and_typed_as_percentages(browse, manager):
    client = browse(manager)
    assert as_shown(client)["held_out_share"] == "15"
    client.post(SETTINGS, as_shown(client) | {"rationale_share": "12.5"})
    assert Project.objects.get().rationale_share == 0.125


@pytest.mark.parametrize(
    "bad", [{"held_out_share": "80"}, {"encoder": "/some/folder"}, {"retrain_every": "9" * 30}]
)
def test_a_bad_setting_saves_nothing_and_keeps_the_rest_in_the_form(browse, manager, bad):
    client = browse(manager)
    page = client.post(SETTINGS, as_shown(client) | {"guidelines": "Be kind."} | bad).text
    assert "Nothing was saved" in page
    assert "Be kind." in page
    assert Project.objects.get().guidelines == ""


def test_only_a_manager_reaches_the_settings(browse, reviewer, project):
    client, one = browse(reviewer), f"{CLASSES}{project.classes.first().pk}/"
    assert {client.get(path).status_code for path in (SETTINGS, CLASSES, one)} == {403}
    assert client.post(f"{one}act/", {"action": "retire"}).status_code == 403
    assert SETTINGS not in client.get("/projects/flood/").text


def test_a_class_is_added_described_and_renamed(browse, manager, project):
    client = browse(manager)
    assert "&lt;b&gt;" in client.post(CLASSES, {"name": "<b>shelter"}, follow=True).text
    added = project.classes.last()
    client.post(f"{CLASSES}{added.pk}/", {"name": "shelter", "keywords": "tent, camp"})
    added.refresh_from_db()
    assert (added.name, added.keywords) == ("shelter", "tent, camp")


def test_a_name_that_is_taken_is_refused(browse, manager, project):
    assert "already has a class" in browse(manager).post(CLASSES, {"name": "Damage"}).text
    assert len(names(project)) == 3


def test_classes_are_reordered_retired_and_restored(browse, manager, project):
    client = browse(manager)
    act(client, project, "needs", "up")
    assert names(project) == ["needs", "damage", "irrelevant"]
    assert "is retired" in act(client, project, "damage", "retire")
    assert names(project) == ["needs", "irrelevant"]
    act(client, project, "damage", "restore")
    assert names(project) == ["needs", "damage", "irrelevant"]


def test_merging_moves_the_labels(browse, manager, project):
    ingest.store(project, story.records(9))
    page = act(browse(manager), project, "needs", "merge", into="damage")
    assert "6 labels" in page
    assert "Merged into" in page
