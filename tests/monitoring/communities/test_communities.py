import re
from dataclasses import replace

import pytest
from django.urls import reverse

from annotation import deleting, ingest
from annotation.records import Record
from monitoring.communities import countries, names, service
from monitoring.models.communities import Community, CommunityName, Network, Trait
from tests import story
from tests.monitoring.communities import planted

API = "/api/projects/flood/communities/"


@pytest.fixture(autouse=True)
def small_atlas(monkeypatch):
    places = {"houston": {"US": 10**6}, "valparaiso": {"CL": 10**6}}
    monkeypatch.setattr(countries.Atlas, "_places", places)
    monkeypatch.setattr(countries.Atlas, "_codes", {"tx": {"US"}})


@pytest.fixture
def analyse(project, work):
    """Gives the communities by the planted group of their leading account."""

    def run(**asked):
        service.request(project, **asked)
        work("communities")
        found = service.current(project).communities.all()
        return {each.main_accounts[0].text.rstrip("0123456789"): each for each in found}

    return run


def test_planted_communities_come_back_with_what_marks_them(project, manager, api, work):
    planted.store(project)
    client = api(manager)

    assert client.post(API, {}).status_code == 202
    work("communities")
    answer = client.get(API)

    assert (answer.status_code, answer.data["network"]["pruned"]) == (200, True)
    found = answer.json()["network"]["communities"]
    for community, (group, size) in zip(found, planted.SIZES.items(), strict=True):
        assert community["accounts"] == size
        assert {each["account"] for each in community["main_accounts"]} == {
            f"{group}{voice}" for voice in range(planted.VOICES)
        }
        assert [each["hashtag"] for each in community["hashtags"]] == [f"{group}now"]
        assert community["languages"] == [[planted.LANGUAGES[group], 11 * size]]
        assert f"#{group}now" in community["main_posts"][0]["text"]
    assert [each["countries"] for each in found] == [[["US", 40]], [["CL", 30]], []]
    assert [each["bot_score"] for each in found] == [None, None, 0.9]
    strays = [each for each in planted.records() if each.author.startswith("costa")]
    assert found[1]["flows"][0] == sum(e.repost_of_author.startswith("relief") for e in strays) > 0


def test_a_spreadsheet_with_only_authors_and_rt_gives_the_same_communities(project, analyse):
    typed = [
        replace(
            each, repost_of_author="", author=f"@{each.author.upper()}" if n % 2 else each.author
        )
        for n, each in enumerate(planted.records())
    ]
    ingest.store(project, [*typed, Record("m", "RT @user: masked", author="relief5")])

    analyse()

    assert list(Community.objects.values_list("accounts", flat=True)) == [40, 30, 20]
    assert Network.objects.get().accounts == 90


def test_a_name_follows_its_accounts_when_the_order_changes(project, manager, api, analyse):
    planted.store(project)
    api(manager).patch(f"{API}{analyse()['doubt'].pk}/", {"name": " The  doubters "})
    planted.store(project, {"press": 70, "doubt": 90})

    found = analyse()

    assert (found["doubt"].number, found["doubt"].name) == (1, "The doubters")
    assert [group for group, each in found.items() if each.name] == ["doubt"]


def test_a_name_waits_while_its_community_is_filtered_out(project, analyse):
    planted.store(project, {"relief": 40, "costa": 30})
    names.give(analyse()["relief"], "Helpers")

    assert not any(each.name for each in analyse(language="Spanish").values())
    assert not analyse(since="2030-01-01")
    assert analyse()["relief"].name == "Helpers"


def test_an_empty_name_takes_the_name_away(project, analyse):
    planted.store(project)
    community = analyse()["costa"]
    names.give(community, "Coast")
    names.give(community, "")

    assert not CommunityName.objects.exists()


def test_deleting_an_authors_posts_takes_their_name_from_the_result(project, analyse):
    planted.store(project)
    names.give(analyse()["costa"], "Coast")

    def stored():
        return str([list(m.objects.values()) for m in (Network, Community, Trait, CommunityName)])

    assert "costa2" in stored()
    theirs = project.posts.filter(author="costa2").values_list("pk", flat=True)
    deleting.delete_posts(project, list(theirs))

    assert "costa2" not in stored()
    assert "costa1" in stored()
    assert service.is_outdated(service.current(project))
    assert analyse()["costa"].name == "Coast"


def test_only_managers_see_communities(project, first, api, analyse):
    planted.store(project)
    client, pk = api(first), analyse()["costa"].pk

    assert client.get(API).status_code == client.post(API, {}).status_code == 403
    assert client.patch(f"{API}{pk}/", {"name": "Mine"}).status_code == 403
    assert client.get(reverse("communities", args=["flood"])).status_code == 403
    assert "costa" not in client.get("/api/projects/flood/jobs/").text


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"language": "zzzzzz9"}, "no language"),
        ({"since": "2026-03-02", "until": "2026-03-01"}, "Swap them"),
        ({"pruning": "some"}, "pruning"),
    ],
)
def test_a_bad_request_is_refused_before_any_job(project, manager, api, asked, cause):
    answer = api(manager).post(API, asked)

    assert (answer.status_code, cause in answer.text) == (400, True)
    assert not service.latest_job(project)


def test_the_page_draws_them_and_takes_a_name(project, manager, api, analyse):
    planted.store(project)
    client, community = api(manager), analyse()["costa"]

    url = reverse("community-name", args=["flood", community.pk])
    page = client.post(url, {"name": "<b>Coast"}, format="multipart", follow=True).text

    assert len(re.findall('class="disc ', page)) == 3
    assert re.search(r"&lt;b&gt;Coast reposted Community 1 \d+ times", page)
    assert all(each in page for each in ("#costanow", "Spanish", "Chile", "0.90"))


def test_without_authors_or_reposts_the_page_says_what_is_needed(project, manager, api, analyse):
    client, url = api(manager), reverse("communities", args=["flood"])
    story.add(project, "Bridge down")
    assert "don’t say who wrote them" in client.get(url).text

    ingest.store(project, [Record("a", "Road closed", author="ann")])
    analyse()
    page = client.get(url).text

    assert "None of these posts is a repost" in page
    assert "repost_of_author" in page


def test_a_network_that_cites_over_a_thousand_posts_is_read(project, analyse):
    planted.store(project)
    community = analyse()["relief"]
    ingest.store(project, story.records(1050, labelled=False))
    cited = project.posts.order_by("-pk")[:1050]
    Trait.objects.bulk_create(
        Trait(community=community, post=post, kind=Trait.Kind.POST, count=1) for post in cited
    )
    [found] = [each for each in service.current(project).communities.all() if each == community]
    assert {each.post for each in found.main_posts} >= set(cited)
