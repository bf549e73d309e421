import pytest

from annotation import (
    bulk,
    classes,
    deleting,
    flags,
    ingest,
    leases,
    projects,
    saving,
    search,
    signs,
)
from learning import listing
from tests import story

TEXTS = [
    "Bridge collapsed, road closed",
    "RT @radio: Bridge collapsed, road closed",
    "Closed road near the bridges 🌊",
    "1,200 evacuated/rescued #OrloFlood",
    "地震で橋が崩落した",
    "पुल टूट गया",
]


@pytest.fixture
def found(manager, api):
    def ids(who=manager, **query):
        response = api(who).get("/api/projects/flood/posts/", query)
        assert response.status_code == 200, response.json()
        return sorted(post["id"] for post in response.json()["posts"])

    return ids


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("BRIDGE closed", [0, 1, 2]),
        ('"road closed"', [0, 1]),
        ('"bridge"', [0, 1]),
        ("orloflood rescued", [3]),
        ("1,200", [3]),
        ("@radio", [1]),
        ("🌊", [2]),
        ("崩落", [4]),
        ("टूट", [5]),
        ("bridge' OR 1=1; -- \" NEAR( * : & !", []),
        ("%", []),
    ],
)
def test_search_finds_words_and_takes_any_query_as_text(project, found, text, numbers):
    story.add(project, *TEXTS)
    assert found(text=text) == [f"t{number}" for number in numbers]


@pytest.mark.parametrize("few", [0, search.FEW])
def test_search_finds_later_posts_and_never_another_projects(
    project, manager, found, few, monkeypatch
):
    monkeypatch.setattr(search, "FEW", few)
    story.add(project, "Bridge down")
    assert found(text="bridge") == ["t0"]
    story.add(projects.create("Other", manager.user), "x", "y", "Bridge gone")
    story.add(project, "Bridge open")
    assert found(text="bridge") == ["t0", "t1"]


def test_filters_combine(project, first, found):
    ingest.store(project, story.records(6) + story.records(30, labelled=False, first=6))
    post = project.posts.get(external_id="p7")
    saving.save(first, post, classes.named(project, ["damage"]))
    flags.add(first, post)
    assert found(label="damage") == ["p0", "p3", "p7"]
    assert found(label="damage", state="rationale", since="2026-03-01T01:00") == ["p3"]
    assert found(annotator="first") == found(state="flagged") == ["p7"]
    assert len(found(state="unlabelled", until="2026-03-01")) == 17


def test_a_date_is_read_in_the_projects_time_zone(project, found):
    ingest.store(project, story.records(30, labelled=False))
    projects.change(project, time_zone="Asia/Manila")
    assert len(found(until="2026-03-01")) == 16


@pytest.mark.parametrize(
    ("query", "cause"),
    [({"since": "soon"}, "not a time"), ({"label": "x"}, "no class"), ({"page": 0}, "page")],
)
def test_a_bad_filter_names_its_cause(manager, api, query, cause):
    assert cause in api(manager).get("/api/projects/flood/posts/", query).json()["detail"]


def test_pages_run_from_the_newest_post_in_a_fixed_number_of_queries(
    project, manager, django_assert_max_num_queries
):
    ingest.store(project, story.records(60))
    with django_assert_max_num_queries(6):
        one = listing.page(manager, listing.Filter())
    two = listing.page(manager, listing.Filter(), 2)
    assert [row.post.external_id for row in one.rows + two.rows] == [
        f"p{59 - n}" for n in range(60)
    ]
    assert (one.count, one.has_more, two.has_more) == (60, True, False)


def test_an_annotator_cannot_look_up_the_answer_to_a_post_that_awaits_theirs(
    project, first, second, api, found
):
    projects.change(project, overlap_share=1)
    [post] = story.add(project, "Bridge down")
    leases.take(first)
    saving.save(first, post, classes.named(project, ["damage"]))

    def seen_by(who):
        one = api(who).get("/api/projects/flood/posts/t0/").json()
        return one["labels"], len(one["annotations"]), found(who, label="damage")

    assert seen_by(first) == (["damage"], 1, ["t0"])
    assert seen_by(second) == ([], 0, [])
    assert "first" not in api(second).get("/projects/flood/posts/one/?id=t0").text


def test_a_reviewer_labels_or_queues_all_that_match(project, manager, first, api):
    story.add(project, *TEXTS)
    body = {"filter": {"text": "bridge"}, "labels": ["damage"]}
    assert api(first).post("/api/projects/flood/labels/", body).status_code == 403
    assert api(manager).post("/api/projects/flood/labels/", body).json() == {"texts": 2}
    assert project.labels.count() == 2

    api(manager).post("/api/projects/flood/queue/", {"posts": ["t5"]})
    [card] = leases.take(first).cards
    assert (card.post.external_id, card.reason) == ("t5", "manager sent it to the queue.")


def test_a_bulk_action_must_say_which_posts(manager, api):
    response = api(manager).post("/api/projects/flood/labels/", {"labels": ["damage"]})
    assert response.json()["detail"] == "Give either `posts` or `filter`."


def test_a_mention_is_found_alike_before_and_after_it_is_indexed(project, found):
    texts = ["hi @Radio", "@radio_two hi", "RT @radio: hi", "radio", "@radio@news.example"]
    posts = story.add(project, *texts)
    assert found(text="@RADIO") == ["t0", "t2", "t4"]
    signs.catch_up(project)
    story.add(project, "later, @radio!")
    assert found(text="@RADIO") == ["t0", "t2", "t4", "t5"]
    assert found(text="@radio@news.example") == ["t4"]
    deleting.delete_posts(project, [posts[-1].pk])
    signs.catch_up(project)
    assert project.signs.filter(key="@radio").count() == 3


def test_links_and_emoji_are_found_alike_before_and_after_they_are_indexed(project, found):
    long = "https://example.org/" + "a" * 100
    story.add(project, "See HTTPS://example.org/Map.", f"{long}1 🌊", f"{long}2 🇵🇭", "ok 👍🏽🌊")
    wanted = {
        "https://example.org/map": ["t0"],
        "https://example": ["t0", "t1", "t2"],
        f"{long}2": ["t2"],
        "🌊": ["t1", "t3"],
        "👍🏽🌊": ["t3"],
        "🇵🇭": ["t2"],
    }
    assert {text: found(text=text) for text in wanted} == wanted
    signs.catch_up(project)
    assert {text: found(text=text) for text in wanted} == wanted


def test_a_broad_filter_finds_the_same_when_its_rows_are_looked_up(project, found, monkeypatch):
    posts = story.add(project, *TEXTS)
    project.wordings.update(split="train")
    project.wordings.filter(pk=posts[2].wording_id).update(split="test")
    for many in (100, 1):
        monkeypatch.setattr(bulk, "MANY", many)
        assert found(split="train") == ["t0", "t1", "t3", "t4", "t5"]
