"""Likely mistakes, and deciding them."""

import pytest

from annotation import classes, saving
from jobs import service as jobs
from tests.frontend import findings

MISTAKES = "/projects/flood/mistakes/"


@pytest.fixture
def suspect(project, live):
    findings.note(project)
    return project.posts.get(external_id="p0")


def decide(client, post, choice):
    keep, change = classes.named(post.project, ["damage", "needs"])
    sent = {"keep": keep.pk, "change": change.pk, "choice": choice}
    return client.post(f"{MISTAKES}{post.pk}/", sent)


def label(post):
    found = post.project.labels.get(pk=post.wording_id)
    return [classes.names(post.project)[pk] for pk in found.classes], found.rationale


def test_before_any_check_the_page_says_when_one_comes(browse, reviewer):
    assert "Not checked yet" in browse(reviewer).get(MISTAKES).text


def test_it_takes_a_reviewer(browse, first, suspect):
    assert browse(first).get(MISTAKES).status_code == 403
    assert decide(browse(first), suspect, "change").status_code == 403


def test_keeping_a_label_keeps_its_rationale_and_takes_it_off_the_list(browse, reviewer, suspect):
    client = browse(reviewer)
    saving.save(reviewer, suspect, classes.named(suspect.project, ["damage"]), [(0, 4)])
    assert suspect.text in client.get(MISTAKES).text
    assert "Kept" in decide(client, suspect, "keep").text
    assert label(suspect) == (["damage"], (0,))
    assert "No label looks wrong" in client.get(MISTAKES).text


def test_a_change_can_be_reversed_on_the_spot(browse, reviewer, suspect):
    client, before = browse(reviewer), label(suspect)
    decide(client, suspect, "change")
    assert label(suspect) == (["needs"], None)
    decide(client, suspect, "keep")
    assert label(suspect) == before


def test_a_class_from_elsewhere_is_refused(browse, reviewer, suspect):
    sent = {"keep": 999, "change": 999, "choice": "change"}
    page = browse(reviewer).post(f"{MISTAKES}{suspect.pk}/", sent, follow=True)
    assert "Reload the page" in page.text
    assert label(suspect)[0] == ["damage"]


def test_checking_again_asks_for_a_job_and_follows_it(browse, reviewer, project, suspect):
    page = browse(reviewer).post(MISTAKES, follow=True).text
    assert f'id="job-{jobs.latest("assess", project.pk).pk}"' in page
