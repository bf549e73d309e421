import json

import pytest
from click.testing import CliRunner

from annotation import classes, leases, projects, saving
from learning.models import ModelVersion, Prediction
from monitoring.questions import questions
from monitoring.questions.ready import READY
from tests import story
from tocsin import cli

URL = "/api/projects/flood/questions/"
HERDS = {"name": "Herds", "keywords": ["livestock"], "templates": ["NUMBER cattle in LOCATION"]}


def test_every_ready_question_is_one_that_a_team_could_have_saved(project):
    for each in questions.every(project):
        assert questions.change(project, each).query in READY


def test_a_ready_question_needs_no_labels_and_puts_reports_before_prayers(stored, found):
    stored("oremos por los muertos", "hay 12 muertos", "agua")
    assert found(2, question="casualties") == ["t1", "t0"]


def test_the_model_lowers_what_it_finds_uninformative_and_a_label_rules_it_out(
    project, manager, stored, found
):
    stored("muertos aquí", "muertos allí", "muertos hoy")
    best, second, third = found(3, question="casualties")
    wording = {post.external_id: post.wording_id for post in project.posts.all()}
    [useless] = classes.named(project, ["irrelevant"])
    version = ModelVersion.objects.create(
        project=project, number=1, kind="quick", class_ids=[useless.pk], revision=0
    )
    read = {"classes": [useless.pk], "confidence": 1, "scores": {useless.pk: 1}, "basis": 0}
    Prediction.objects.create(wording_id=wording[best], project=project, version=version, **read)
    assert found(3, question="casualties") == [second, third, best]
    saving.label_all(manager, [wording[second]], [useless])
    assert second not in found(100, question="casualties")


def test_the_order_does_not_give_away_an_answer_that_awaits_an_annotator(
    project, first, second, stored, found
):
    projects.change(project, overlap_share=1)
    [post] = story.add(project, "muertos")
    leases.take(first)
    saving.save(first, post, classes.named(project, ["irrelevant"]))
    stored("goats")
    assert found(5, who=first, question="casualties") == ["t1"]
    assert found(5, who=second, question="casualties") == ["t0", "t1"]


def test_a_team_adds_changes_and_deletes_its_own(manager, first, api, stored, found):
    stored("cabras", "agua")
    assert api(first).post(URL, HERDS).status_code == 403
    assert api(manager).post(URL, HERDS).json()["slug"] == "herds"
    assert found(1, question="herds") == ["t0"]
    api(manager).patch(f"{URL}herds/", {"name": "Wells", "keywords": ["water"], "templates": []})
    assert found(1, question="herds") == found(1, question="Wells") == ["t1"]
    api(manager).delete(f"{URL}herds/")
    assert api(manager).get(f"{URL}herds/").status_code == 404


def test_deleting_a_changed_ready_question_restores_it(manager, api):
    client = api(manager)
    shipped = client.get(URL).json()
    assert client.patch(f"{URL}damage/", {"keywords": ["wells"]}).json()["keywords"] == ["wells"]
    client.delete(f"{URL}damage/")
    assert client.get(URL).json() == shipped


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": "damage"}, "already"),
        ({"name": "?"}, "needs a name"),
        ({"keywords": [" ", "…"], "templates": []}, "at least one"),
        ({"examples": ["x"] * 31}, "30"),
    ],
)
def test_a_question_that_cannot_work_is_refused_with_its_cause(manager, api, fields, cause):
    assert cause in api(manager).post(URL, HERDS | fields).json()["detail"]


def test_the_form_reads_lists_as_people_type_them(project, manager, client):
    client.force_login(manager.user)
    typed = {
        "name": "Herds",
        "keywords": "goats, cattle,\r\nsheep",
        "examples": "One, two\r\n\r\nb",
    }
    response = client.post("/projects/flood/posts/questions/new/", typed)
    assert response.url == "/projects/flood/posts/?question=herds"
    query = questions.named(project, "herds").query
    assert query[1:] == (("goats", "cattle", "sheep"), (), ("One, two", "b"))
    assert "goats, cattle, sheep" in client.get("/projects/flood/posts/questions/").text
    assert "One, two\nb<" in client.get("/projects/flood/posts/questions/herds/change/").text


def test_a_briefing_quotes_only_the_answers_and_follows_a_change(manager, api, stored, work):
    stored("Murieron muchas cabras en Orlo anoche", "Falta agua potable en Brisco desde ayer")
    client = api(manager)
    client.post(URL, HERDS)

    def quoted():
        asked = client.post("/api/projects/flood/briefings/", {"question": "herds"}).json()
        work("brief")
        latest = client.get(f"/api/projects/flood/briefings/{asked['id']}/").json()["latest"]
        return [post["id"] for post in latest["posts"]]

    assert quoted() == ["t0"]
    client.patch(f"{URL}herds/", {"keywords": ["water"], "templates": []})
    assert quoted() == ["t1"]


def test_the_commands_save_a_question_and_brief_on_it(stored):
    def run(*arguments):
        return CliRunner().invoke(cli.Commands(), arguments)

    stored("Murieron muchas cabras en Orlo anoche", "Falta agua potable en Brisco desde ayer")
    run("questions", "save", "flood", "Lost herds", "--keyword", "cattle")
    assert "lost-herds\tcattle" in run("questions", "list", "flood").stdout
    briefing = run("summarize", "flood", "--question", "Lost herds", "--json", "--save", "Daily")
    assert [post["id"] for post in json.loads(briefing.stdout)["posts"]] == ["t0"]
    assert "“Daily” follows" in run("questions", "delete", "flood", "lost-herds").stderr
