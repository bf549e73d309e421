"""The Sources page, and live posts on the home page."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from jobs import runner
from monitoring.sources import batches
from tests.monitoring.stand_in import serving

PAGE = "/projects/flood/sources/"


@pytest.mark.parametrize(
    ("kind", "setting"),
    [("mastodon", "TOCSIN_OUTBOUND_HOSTS="), ("folder", "TOCSIN_SOURCE_FOLDERS=")],
)
def test_with_nothing_allowed_it_says_what_to_ask_the_operator_for(browse, manager, kind, setting):
    assert setting in browse(manager).get(PAGE, {"kind": kind}).text


def test_a_failing_source_says_why_and_is_paused_and_removed(
    browse, manager, first, work, settings
):
    client = browse(manager)
    with serving(lambda asked: (503, {}, b"")) as server:
        refused = client.post(f"{PAGE}?kind=feed", {"address": server.url}).text
        assert f"add {server.host} to TOCSIN_OUTBOUND_HOSTS" in refused
        assert f'value="{server.url}"' in refused
        settings.OUTBOUND_HOSTS = [server.host]
        client.post(f"{PAGE}?kind=feed", {"address": server.url})
        work("poll")
    for path in (PAGE, f"{PAGE}list/", "/projects/flood/"):
        assert "is having trouble (HTTP 503)" in client.get(path).text
    seen_by_others = browse(first).get("/projects/flood/").text
    assert ("Failing" in seen_by_others, "HTTP 503" in seen_by_others) == (True, False)
    one = f"{PAGE}{manager.project.sources.get().pk}/"
    assert browse(first).post(one, {"action": "remove"}).status_code == 403
    assert "Resume" in client.post(one, {"action": "pause"}, follow=True).text
    assert "Add the first source" in client.post(one, {"action": "remove"}, follow=True).text


def test_a_source_that_is_late_after_a_restart_asks_for_no_other(browse, manager, project):
    project.sources.create(kind="feed", name="News", due_at=timezone.now() - timedelta(hours=8))
    assert "No worker has read it" in browse(manager).get(PAGE).text
    runner.show_life("live")
    page = browse(manager).get(PAGE).text
    assert ("No worker" in page, "waiting for its turn" in page) == (False, True)


def test_home_follows_a_replay_until_it_ends(browse, manager, work):
    client, file = browse(manager), SimpleUploadedFile("drill.txt", b"Bridge down\n")
    client.post(f"{PAGE}?kind=replay", {"file": file, "speed": 60})
    assert f'hx-get="{PAGE}live/"' in client.get("/projects/flood/").text
    work("poll")
    card = client.get(f"{PAGE}live/").text
    assert ("Finished" in card, "Bridge down" in card) == (True, True)
    assert f'hx-get="{PAGE}live/"' not in card


def test_home_shows_the_newest_posts_as_text_and_the_backlog(browse, viewer, project, live):
    batches.receive(project, [{"text": "<script>Need water", "split": "train"}], [])
    card = browse(viewer).get(f"{PAGE}live/").text
    assert "&lt;script&gt;Need water" in card
    assert "has 1 of 49 distinct posts left to read" in card
