import json

import pytest
from click.testing import CliRunner

from annotation import classes, leases, projects, saving
from annotation.models import Role
from learning import encoders
from monitoring.search import finding, ranking
from tests import story
from tests.conftest import join
from tocsin import cli


def test_a_query_finds_another_language_and_gives_each_text_once(stored, search):
    stored("Sin agua", "Se cayó el puente", "RT @radio: Se cayó el puente")
    answer = search(query="bridge collapsed", top=5)
    assert (answer["posts"][0]["id"], answer["posts"][0]["reposts"]) == ("t1", 1)
    assert "t2" not in [post["id"] for post in answer["posts"]]
    assert (answer["searched"], answer["texts"], answer["notes"]) == (32, 32, [finding.NO_WORDS])


@pytest.mark.parametrize("query", ["Brisco", "brisco", "#Brisco", "1,200", "water brisco"])
def test_an_exact_name_or_number_comes_first_whatever_else_its_post_means(stored, found, query):
    stored("1,200 dead, killed, injured, no water in #Brisco", "agua", "thirsty", "200 or 1")
    assert found(1, query=query) == ["t0"]


def test_a_name_counts_beside_the_meaning_of_the_other_words(stored, found):
    stored("puente en Orlo", "puente en Brisco", "puente en Karu", "goats in Brisco")
    assert found(1, query="bridge in Brisco") == ["t1"]


@pytest.mark.parametrize(
    ("query", "ids"),
    [('water "road closed"', ["t1", "t0"]), ("@radio", ["t2"]), ("🌊", ["t3"]), ("4711", [])],
)
def test_a_phrase_a_mention_or_a_bare_number_must_be_in_the_post(stored, found, query, ids):
    stored("road closed", "agua, road closed", "@radio closed road", "water 🌊")
    assert found(20, query=query) == ids


@pytest.mark.parametrize("query", ["", "  ", "?!", '""', "the of"])
def test_a_query_with_nothing_to_look_for_is_told_so(stored, search, query):
    assert "nothing to look for" in search(query=query)["detail"]


def test_more_like_a_post_leaves_out_the_post_itself(stored, found):
    stored("goats lost", "RT @farm: goats lost", "agua", "cabras perdidas")
    assert found(1, like="t1") == ["t3"]


@pytest.mark.parametrize("listed", [2, 1000])
def test_a_filter_holds_whether_few_or_many_posts_pass_it(
    project, stored, found, monkeypatch, listed
):
    monkeypatch.setattr(ranking, "MOST_LISTED", listed)
    monkeypatch.setattr(ranking, "SHORTLIST", 2)
    stored("agua", "agua sí", "thirsty", "goats", "cattle", "RT @a: thirsty")
    project.posts.filter(external_id__in=["t3", "t4", "t5"]).update(author="Ana")
    assert found(1, query="water", author="@ana") == ["t5"]
    assert sorted(found(20, query="water", author="ana")) == ["t3", "t4", "t5"]


def test_posts_with_no_vector_yet_are_found_by_their_words_and_counted(project, stored, search):
    stored("agua")
    story.add(project, "water in Brisco")
    answer = search(query="water", top=2)
    assert [post["id"] for post in answer["posts"]] == ["t31", "t0"]
    assert "31 of 32 distinct texts" in answer["notes"][0]


def test_a_web_server_without_the_encoder_searches_words_and_says_so(stored, search, monkeypatch):
    stored("agua", "water")
    monkeypatch.setattr(encoders, "is_exported", lambda name, cache: False)
    monkeypatch.setattr(encoders, "embedder", None)
    answer = search(query="water")
    assert [post["id"] for post in answer["posts"]] == ["t1"]
    assert "tocsin encoders fetch" in answer["notes"][0]


def test_another_projects_posts_are_never_found(manager, stored, found):
    story.add(projects.create("Other", manager.user), "x", "water in Brisco")
    stored("water", "goats")
    assert found(20, query='"brisco"') == []


def test_a_filter_does_not_give_away_an_answer_that_awaits_an_annotator(
    project, first, second, stored, found
):
    projects.change(project, overlap_share=1)
    [post] = story.add(project, "agua")
    leases.take(first)
    saving.save(first, post, classes.named(project, ["needs"]))
    stored("goats")
    assert found(5, who=first, query="water", label="needs") == ["t0"]
    assert found(5, who=second, query="water", label="needs") == []


def test_the_page_shows_results_and_queues_only_those_on_it(project, manager, stored, client):
    stored("Se cayó el <b>puente</b>", "agua")
    client.force_login(manager.user)
    for query in ["query=bridge", "question=damage"]:
        page = client.get(f"/projects/flood/posts/?{query}")
        assert page.context["page"].rows[0].post.external_id == "t0"
        assert 'href="?like=t0"' in page.text
    assert "<b>puente" not in client.get("/projects/flood/posts/?like=t0").text
    chosen = {"all_shown": "1", "shown": ["t0", "t1"], "action": "queue"}
    client.post("/projects/flood/posts/act/?query=bridge", chosen)
    assert project.queue.count() == 2


def test_a_manager_makes_results_a_class_and_a_reviewer_cannot(project, manager, stored, client):
    stored("goats", "cabras")
    chosen = {"post": ["t0", "t1"], "action": "class", "name": "Livestock"}
    for who, labels in [(join(project, "reviewer", Role.REVIEWER), 0), (manager, 2)]:
        client.force_login(who.user)
        client.post("/projects/flood/posts/act/?query=cattle", chosen)
        assert project.labels.count() == labels
    assert project.classes.get(name="Livestock").keywords == "cattle"


def test_where_posts_have_several_classes_the_new_one_is_added(project, manager, api):
    projects.change(project, multi_label=True)
    [post, _] = story.add(project, "goats", "cabras")
    saving.label_all(manager, [post.wording_id], classes.named(project, ["needs"]))
    api(manager).post("/api/projects/flood/search/class/", {"name": "Herds", "posts": ["t0", "t1"]})
    names = classes.names(project)
    given = [[names[pk] for pk in each.classes] for each in project.labels.order_by("pk")]
    assert given == [["needs", "Herds"], ["Herds"]]


def test_the_command_makes_the_vectors_and_prints_posts(learnable):
    def run(*arguments):
        return CliRunner().invoke(cli.Commands(), ["search", "flood", *arguments])

    assert "no posts yet" in run("bridge").stderr
    story.add(learnable, "roof torn\n\x1b[2Joff", "bridge collapsed in Orlo", "send food")
    answer = json.loads(run("bridge collapsed", "--top", "2", "--json").stdout)
    assert answer["posts"][0]["text"] == "bridge collapsed in Orlo"
    assert (len(answer["posts"]), answer["searched"]) == (2, 3)
    assert run("roof", "--top", "1").stdout == "t0\troof torn [2Joff\n"
    assert len(run("--question", "Missing people").stdout.splitlines()) == 3
    for refused in [
        run(""),
        run("--like", "x"),
        run("--question", "x"),
        run("a b", "--like", "t0"),
    ]:
        assert (refused.exit_code, len(refused.stderr.splitlines())) == (1, 1)


def test_a_ready_questions_name_stands_for_all_of_it(stored, found):
    stored("agua", "hay muertos")
    assert found(1, query="casualties") == ["t1"]


def test_chatter_is_not_held_against_a_post_when_it_is_what_was_asked_for(stored, search):
    stored("oremos")
    assert search(query="pray")["posts"][0]["score"] > 0.95


def test_a_query_in_a_language_that_the_encoder_lacks_is_told_so(stored, search):
    stored("water")
    [_, note] = search(query="necesitamos agua potable para los niños del pueblo")["notes"]
    assert "seems to be in Spanish" in note
