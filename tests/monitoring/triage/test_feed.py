from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation import classes, projects, queue, saving
from monitoring.models.triage import Webhook
from monitoring.triage import candidates, feed, handling
from tests import story
from tests.monitoring.triage.desk import arrive, shown

API = "/api/projects/flood/triage/"


def test_the_urgent_come_first_and_the_stale_fade_though_the_event_is_long_past(urgent, manager):
    for text, priority, hours in [
        ("critical of two days ago", 1.0, 0),
        ("critical of this morning", 1.0, 40),
        ("high just now", 0.75, 48),
        ("medium just now", 0.5, 48),
        ("low just now", 0.25, 48),
    ]:
        arrive(urgent, text, priority, hours)
    assert shown(manager) == [
        *["critical of this morning", "high just now"],
        *["medium just now", "critical of two days ago"],
    ]
    assert shown(manager, least="alert", until=story.START + timedelta(hours=1)) == [
        "critical of two days ago"
    ]


def test_a_post_dated_in_the_future_neither_leads_nor_sets_the_clock(urgent, manager):
    arrive(urgent, "real", 0.6)
    arrive(urgent, "bad clock", 0.5, created_at=timezone.now() + timedelta(days=900))
    arrive(urgent, "no time", 0.6, created_at=None)
    assert shown(manager) == ["real", "bad clock", "no time"]
    assert feed.clock(urgent) == story.START


def test_reposts_are_one_item_as_old_as_the_first(urgent, manager, api):
    arrive(urgent, "Need water", 0.8, author="ana")
    arrive(urgent, "RT @ana: Need water", 0.8, hours=30)
    arrive(urgent, "Need food", 0.6, hours=30)
    fresh, old = api(manager).get(API).json()["items"]
    assert (fresh["id"], fresh["alert"]) == ("Need food", False)
    assert (old["author"], old["reposts"], old["alert"]) == ("ana", 1, True)
    assert (old["labels"], old["priority"]) == (["needs"], "high")
    assert old["prediction"]["rationales"] == [[0, 4]]


def test_what_a_person_says_outranks_the_model_either_way(urgent, manager):
    scores = {"overrated": 0.9, "missed": 0.1, "spam": 0.9, "unlabelled": 0.6}
    overrated, missed, spam, _ = (arrive(urgent, *each) for each in scores.items())
    needs, irrelevant = classes.named(urgent, ["needs", "irrelevant"])
    saving.save(manager, overrated, [needs], priority="low")
    saving.save(manager, missed, [needs], priority="critical")
    saving.save(manager, spam, [irrelevant])
    assert shown(manager) == ["missed", "unlabelled"]


def test_without_priorities_it_ranks_by_the_chance_of_an_actionable_class(urgent, manager):
    projects.change(urgent, priorities=False)
    arrive(urgent, "likely", 0.1, chance=0.6)
    arrive(urgent, "sure", 0.1, chance=0.95)
    arrive(urgent, "no call", 0.9, says="damage")
    saving.save(manager, arrive(urgent, "said", says="damage"), classes.named(urgent, ["needs"]))
    assert shown(manager) == ["said", "sure", "likely"]


def test_until_priorities_are_learned_an_actionable_class_raises_no_alert(urgent, manager):
    arrive(urgent, "sure", chance=0.99)
    assert (shown(manager), shown(manager, least="alert")) == (["sure"], [])


def test_each_walk_finds_what_the_others_miss(urgent, manager, monkeypatch):
    monkeypatch.setattr(candidates, "POOL", 1)
    monkeypatch.setattr(candidates, "RECENT", 3)
    needs = classes.named(urgent, ["needs"])
    saving.save(manager, arrive(urgent, "by a person", 0.1), needs, priority="high")
    handling.take(manager, arrive(urgent, "taken", 1.0))
    texts = {"best ever": 0.9, "passed over": 0.8, "best of late": 0.7, "lesser": 0.6, "new": 0.5}
    for hours, each in enumerate(texts.items(), 1):
        arrive(urgent, *each, hours)
    assert set(shown(manager)) == {"by a person", "best ever", "best of late", "new"}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("label=damage", ["Bridge down"]),
        ("text=water", ["Need water"]),
        ("author=ana", ["Need water"]),
        ("since=2026-03-01T01:00", ["Bridge down"]),
        ("least=high", ["Need water"]),
        ("state=taken&label=needs&text=boat&mine=true", ["Need a boat"]),
        ("state=taken&label=damage", []),
    ],
)
def test_filters(urgent, manager, api, query, found):
    arrive(urgent, "Need water", 0.8, author="ana")
    arrive(urgent, "Bridge down", 0.5, hours=2, says="damage")
    handling.take(manager, arrive(urgent, "Need a boat", 0.9))
    assert [each["id"] for each in api(manager).get(f"{API}?{query}").json()["items"]] == found


def test_an_annotator_sees_an_urgent_post_but_no_answer_that_they_are_asked_for(
    urgent, first, manager, api
):
    queue.send(manager, [arrive(urgent, "Need water", 0.8).wording_id])
    [item] = api(first).get(API).json()["items"]
    assert (item["labels"], item["urgency"], item["prediction"]) == ([], None, None)
    assert shown(first, label="needs") == []


@pytest.mark.parametrize("path", [API, "/projects/flood/triage/"])
def test_more_items_take_no_more_queries(urgent, manager, api, path, monkeypatch):
    monkeypatch.setattr(feed, "PAGE", 4)
    client, counts = api(manager), []
    for size in (2, 6):
        posts = [arrive(urgent, f"post {size} {number}", 0.8) for number in range(size)]
        handling.take(manager, posts[0])
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert [client.get(f"{API}?page={n}").json()["has_more"] for n in (1, 2)] == [True, False]


def test_the_page_says_what_keeps_urgent_posts_from_it(urgent, manager, api, monkeypatch):
    def said():
        return " ".join(api(manager).get("/projects/flood/triage/").context["troubles"])

    arrive(urgent, "Roof gone", 0.9)
    assert said().startswith("No worker is running")
    monkeypatch.setattr("jobs.service.unserved_queues", list)
    assert said() == ""
    story.add(urgent, "Children trapped")
    urgent.sources.create(kind="feed", name="Agency", error="HTTP 500")
    Webhook.objects.create(project=urgent, url="https://example.org", enabled=False)
    assert all(each in said() for each in ("read 1 of", "Agency is failing", "webhook is paused"))


def test_only_the_likely_classes_are_ticked_for_teaching(urgent, manager, api):
    post = arrive(urgent, "Roof gone", 0.9)
    needs, damage = (urgent.classes.get(name=name).pk for name in ("needs", "damage"))
    urgent.predictions.filter(pk=post.wording_id).update(classes=(needs, damage))
    [card] = api(manager).get("/projects/flood/triage/").context["cards"]
    assert card.ticked == (needs,)
