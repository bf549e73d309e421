import json
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation import classes, saving
from jobs import service as jobs
from jobs.models import Job
from monitoring.models.triage import Delivery, Webhook
from monitoring.triage import alerts, delivering, handling, webhooks
from tests import story
from tests.monitoring.stand_in import serving
from tests.monitoring.triage.desk import arrive, read

API, PAGE = "/api/projects/flood/webhook/", "/projects/flood/triage/webhook/"


@pytest.fixture
def receiver(urgent, settings):
    """The project's webhook. Set its `reply` to make it fail."""
    with serving(lambda asked: (*server.reply, b"")) as server:
        server.reply, settings.OUTBOUND_HOSTS = (200, {}), [server.host]
        arrive(urgent, "From before the webhook", 0.9)
        webhooks.configure(urgent, f"{server.url}/in")
        yield server


@pytest.fixture
def heard(urgent, receiver, work):
    """What the receiver gets once posts have been scored: each alert's text, or else the type."""

    def after_scoring():
        receiver.asked.clear()
        jobs.announce("posts scored", urgent.pk)
        work("alert")
        bodies = [json.loads(each.body) for each in receiver.asked]
        return [each["data"].get("item", {}).get("text", each["type"]) for each in bodies]

    return after_scoring


def time_passes():
    Delivery.objects.update(due_at=timezone.now())


def test_the_signature_is_that_of_the_specification_s_reference_libraries():
    secret, id = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek"
    signed = delivering.signature(secret, id, 1614265330, b'{"test": 2432232314}')
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_a_new_alert_is_announced_once_and_signed(urgent, manager, receiver, heard):
    arrive(urgent, "Trapped 🌊", 0.7)
    arrive(urgent, "Wet feet", 0.69)
    handling.take(manager, arrive(urgent, "Someone is on it", 0.9))
    assert heard() == ["Trapped 🌊"]
    [sent] = receiver.asked
    id, at = sent.headers["webhook-id"], int(sent.headers["webhook-timestamp"])
    secret = webhooks.find(urgent).secret
    assert sent.headers["webhook-signature"] == delivering.signature(secret, id, at, sent.body)
    arrive(urgent, "RT @ana: Trapped 🌊", 0.7)
    assert heard() == []


def test_neither_a_new_model_nor_a_file_of_old_posts_announces_anything(urgent, heard):
    calm = arrive(urgent, "Calm", 0.3)
    assert heard() == []
    read(calm, 0.9)
    file = urgent.imports.create(name="archive.csv")
    arrive(urgent, "Last spring", 0.9, source=file, created_at=timezone.now() - timedelta(days=2))
    arrive(urgent, "Some time", 0.9, source=file, created_at=None)
    arrive(urgent, "Today", 0.9, source=file, created_at=timezone.now())
    assert heard() == ["Today"]


def test_a_post_that_is_read_after_newer_ones_is_not_missed(urgent, heard):
    [slow] = story.add(urgent, "Read late")
    arrive(urgent, "Read first", 0.9)
    assert heard() == ["Read first"]
    read(slow, 0.9)
    assert heard() == ["Read late"]


def test_what_a_person_calls_critical_is_announced_at_the_next_look(urgent, manager, heard):
    missed = arrive(urgent, "Missed", 0.2)
    assert heard() == []
    saving.save(manager, missed, classes.named(urgent, ["needs"]), priority="critical")
    waiting = Job.objects.filter(kind="alert", state="queued")
    delivering.request_due()
    assert not waiting.exists()
    Webhook.objects.update(looked_at=timezone.now() - delivering.LOOK_EVERY)
    delivering.request_due()
    assert waiting.exists()
    assert heard() == ["Missed"]


def test_a_surge_sends_the_most_urgent_and_one_count_of_the_rest(
    urgent, receiver, heard, monkeypatch
):
    monkeypatch.setattr(alerts, "MOST_A_MINUTE", 2)
    for priority in (0.7, 0.9, 0.8):
        arrive(urgent, f"Post {priority}", priority)
    assert heard() == ["Post 0.9", "Post 0.8"]
    arrive(urgent, "One more", 0.9)
    assert heard() == []
    time_passes()
    assert heard() == ["triage.overflow"]
    assert json.loads(receiver.asked[0].body)["data"]["count"] == 2


def test_a_failure_is_retried_ever_later_under_one_id_then_given_up(urgent, receiver, heard):
    receiver.reply = 500, {}
    arrive(urgent, "Trapped", 0.9)
    ids = set()
    for wait in delivering.WAITS:
        assert heard() == ["Trapped"]
        ids.add(receiver.asked[0].headers["webhook-id"])
        left = (Delivery.objects.get().due_at - timezone.now()).total_seconds()
        assert wait - 4 < left <= 1.2 * wait
        time_passes()
    assert (heard(), heard(), len(ids)) == (["Trapped"], [], 1)
    assert Delivery.objects.get().state == "failed"
    receiver.reply = 204, {}
    webhooks.retry(urgent)
    assert (heard(), Delivery.objects.get().state) == (["Trapped"], "delivered")


def test_a_busy_receiver_is_left_alone_for_as_long_as_it_asks(urgent, receiver, heard):
    receiver.reply = 429, {"Retry-After": "90"}
    arrive(urgent, "One", 0.9)
    arrive(urgent, "Two", 0.8)
    assert heard() == ["One"]
    assert Delivery.objects.filter(due_at__gt=timezone.now() + timedelta(seconds=80)).count() == 2


def test_gone_pauses_the_webhook_and_what_comes_meanwhile_is_never_sent(urgent, receiver, heard):
    receiver.reply = 410, {}
    arrive(urgent, "One", 0.9)
    assert (heard(), webhooks.find(urgent).enabled) == (["One"], False)
    arrive(urgent, "Two", 0.9)
    webhooks.configure(urgent, receiver.url)
    assert heard() == []


def test_only_a_host_that_the_operator_allows_is_saved_or_called(
    urgent, manager, receiver, heard, api, settings
):
    settings.OUTBOUND_HOSTS = []
    assert "TOCSIN_OUTBOUND_HOSTS" in api(manager).put(API, {"url": receiver.url}).json()["detail"]
    arrive(urgent, "Trapped", 0.9)
    assert heard() == []
    [logged] = api(manager).get(f"{API}deliveries/").json()
    assert (logged["post"], logged["state"]) == ("Trapped", "waiting")
    assert "may not reach" in logged["outcome"]


def test_a_test_is_tried_once_and_the_page_says_how_it_went(manager, receiver, heard, api):
    receiver.reply = 302, {"Location": f"{receiver.url}/elsewhere"}
    assert api(manager).post(f"{API}test/").status_code == 202
    assert heard() == ["triage.test"]
    time_passes()
    assert heard() == []
    assert "It answered 302." in api(manager).get(PAGE).text


def test_a_secret_is_shown_once_when_it_is_made(manager, receiver, api):
    client = api(manager)
    client.delete(API)
    secret = client.put(API, {"url": receiver.url}).json()["secret"]
    assert "secret" not in client.put(API, {"url": receiver.url}).json() | client.get(API).json()
    assert webhooks.find(manager.project).secret == secret
    assert client.post(f"{API}secret/").json()["secret"] != secret
    page = client.post(f"{PAGE}act/", {"action": "secret"}, format="multipart", follow=True)
    assert webhooks.find(manager.project).secret in page.text
    assert "whsec_" not in client.get(PAGE).text
