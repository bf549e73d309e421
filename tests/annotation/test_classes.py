import pytest

from annotation import classes, ingest, projects, saving
from annotation.schemes import OCHA
from jobs.problem import Problem
from tests import story


def test_a_project_is_made_with_a_scheme_or_its_own_classes(manager, api):
    body = {"name": "Río Verde 2026", "scheme": "ocha", "classes": ["Looting", "looting "]}
    made = api(manager).post("/api/projects/", body).json()
    assert made["slug"] == "río-verde-2026"
    assert [each["name"] for each in made["classes"]] == [*(e.name for e in OCHA), "Looting"]
    exempt = [each["name"] for each in made["classes"] if not each["needs_rationale"]]
    assert exempt == ["sympathy_and_support", "irrelevant"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"name": "FLOOD"}, "already a project"),
        ({"name": "!!!"}, "letter or digit"),
        ({"name": "Fire", "time_zone": "Mars/Olympus"}, "tz database"),
        ({"name": "Fire", "encoder": "/etc"}, "not one of"),
        ({"name": "Fire", "classes": ["_"]}, "needs a name"),
    ],
)
def test_a_bad_project_is_refused_whole(manager, api, body, cause):
    response = api(manager).post("/api/projects/", body)
    assert (response.status_code, cause in response.json()["detail"]) == (400, True)
    assert projects.memberships(manager.user).count() == 1


def test_only_managers_create_projects(first, api):
    assert api(first).post("/api/projects/", {"name": "Mine"}).status_code == 403


def test_a_missing_project_lists_the_others(project):
    with pytest.raises(Problem, match="The projects are: flood"):
        projects.named("fire")


def test_a_renamed_class_keeps_its_labels_and_cannot_take_anothers_name(project):
    ingest.store(project, story.records(3))
    [damage] = classes.named(project, ["DAMAGE "])
    classes.change(damage, name="Broken things")
    assert project.labels.filter(classes__has=damage.pk).count() == 1
    with pytest.raises(Problem, match="already has"):
        classes.change(damage, name="Needs")


def test_merging_moves_labels_ends_disputes_and_keeps_the_old_name_working(project, first, second):
    [post] = story.add(project, "Bridge down, need a boat")
    damage, needs, irrelevant = project.active_classes()
    saving.save(first, post, [damage], [[0, 6]])
    saving.save(second, post, [needs])
    classes.merge(damage, needs)
    label = project.labels.get()
    assert (label.classes, label.rationale, label.disputed) == ((needs.pk,), (0,), False)

    classes.merge(needs, irrelevant)
    assert classes.named(project, ["damage"]) == project.active_classes() == [irrelevant]


def test_a_retired_class_keeps_its_labels_and_takes_no_more(project, first):
    ingest.store(project, story.records(3))
    [damage] = classes.named(project, ["damage"])
    classes.change(damage, retired=True)
    assert project.labels.count() == 3
    with pytest.raises(Problem, match="retired"):
        saving.save(first, project.posts.first(), [damage])


def test_a_class_moves_among_those_in_use(project):
    damage, needs, irrelevant = project.active_classes()
    classes.move(irrelevant, -1)
    classes.move(damage, -1)
    assert project.active_classes() == [damage, irrelevant, needs]


def test_a_class_id_is_not_found_inside_a_longer_one(project, first):
    [post] = story.add(project, "Bridge down")
    saving.save(first, post, classes.named(project, ["damage"]))
    project.labels.update(classes=(12, 210))
    assert [project.labels.filter(classes__has=pk).count() for pk in (1, 2, 12, 21)] == [0, 0, 1, 0]
