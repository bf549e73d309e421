import io

import docx
import numpy as np
import orjson
import pytest
from click.testing import CliRunner
from django.urls import reverse

from annotation import deleting
from jobs.problem import Problem
from jobs.runner import silent
from summarization import marks
from summarization.drafts import composing, service
from summarization.drafts.models import Draft, DraftSource
from summarization.drafts.reading import DraftReading
from tocsin import cli

BRIDGE = "The Orlo bridge collapsed and 12 people are injured"
WATER = "Families in Vesna need clean water, call 0917 555 0101"
ROOF = "The school roof was torn off in Karu"


class StandIn:
    """Writes two true sentences and a false one. Its vectors tell water from the rest."""

    def __init__(self):
        self.read = []

    def write(self, text, progress):
        progress(0.5)
        self.read.append(text)
        return f"twelve people were injured . 40 people are injured in Orlo . {WATER} ."

    def embed(self, texts):
        return np.array([["water" in each, len(each) / 1000] for each in texts])


@pytest.fixture
def writer(monkeypatch):
    stand_in = StandIn()
    monkeypatch.setattr(service, "_writer", lambda: stand_in)
    return stand_in


@pytest.fixture
def posts(post):
    return [post(BRIDGE), post(WATER, "needs", hour=1), post(ROOF, hour=2)]


@pytest.fixture
def edition(posts, brief):
    return brief().edition


def sentences(edition):
    paragraphs = DraftReading(Draft.objects.get(edition=edition)).as_json()["paragraphs"]
    return {each["text"]: each["post_ids"] for own in paragraphs for each in own["sentences"]}


def test_a_job_writes_the_draft_and_each_sentence_cites_its_posts(
    edition, writer, reviewer, api, work
):
    client, url = api(reviewer), f"/api/projects/flood/editions/{edition.pk}/draft/"

    assert client.post(url, {}).status_code == 202
    assert not writer.read
    work("draft")
    draft = client.get(url).json()["draft"]

    assert sentences(edition) == {"Twelve people were injured.": ["b0"], f"{WATER}.": ["b1"]}
    assert (draft["machine_written"], draft["dropped"]) == (True, {"number": 1})
    assert [each["id"] for each in draft["posts"]] == ["b0", "b1"]


def test_progress_moves_within_a_paragraph_and_never_back(edition, writer):
    shares = []
    service.write(edition, "plain", lambda stage, share: shares.append(share))
    assert shares == sorted(shares)
    assert shares[-1] == 1 - 0.5 / len(writer.read)


def test_an_annotator_may_read_a_draft_but_not_ask_for_one(edition, first, api):
    url = f"/api/projects/flood/editions/{edition.pk}/draft/"

    assert (api(first).get(url).status_code, api(first).post(url, {}).status_code) == (200, 403)


def test_clusters_are_written_one_at_a_time_and_the_largest_first():
    posts = ["No water in Hale.", "Roof off.", "Road shut.", "Send water to Pell.", "Mast down."]
    writer = StandIn()

    composing.compose(posts, writer, clustered=True)

    assert writer.read == [
        "Roof off. Road shut. Mast down.",
        "No water in Hale. Send water to Pell.",
    ]


def test_more_posts_than_t5_can_read_are_given_in_parts_and_nothing_is_said_twice():
    posts, writer = [f"{BRIDGE} in ward {number}." for number in range(50)], StandIn()

    made = composing.compose(posts, writer, clustered=False)

    assert (len(writer.read), " ".join(writer.read)) == (3, " ".join(posts))
    assert made.paragraphs == [[("Twelve people were injured.", [0, 1, 2])]]


@pytest.mark.parametrize("deleted", [0, 2], ids=["cited", "only read"])
def test_a_draft_goes_when_one_of_its_posts_is_deleted(project, posts, edition, writer, deleted):
    service.write(edition, "plain", silent)

    deleting.delete_posts(project, [posts[deleted].pk])

    assert not Draft.objects.exists()
    assert not DraftSource.objects.exists()


@pytest.mark.parametrize("truth", ["rumour", "false"])
def test_a_post_that_is_doubted_leaves_the_draft_and_the_next_one(
    posts, edition, writer, reviewer, truth
):
    service.write(edition, "plain", silent)
    marks.mark(reviewer, posts[0], truth=truth)

    assert list(sentences(edition)) == [f"{WATER}."]
    service.write(edition, "plain", silent)
    assert "Orlo" not in writer.read[-1]


def test_posts_that_t5_cannot_read_get_a_plain_message(post, brief, writer):
    post("El puente se cayó y hay muchos heridos en la ciudad", language="es")
    with pytest.raises(Problem, match="T5 reads only English, so posts in Spanish"):
        service.request(brief().edition)

    post(BRIDGE, hour=1)
    draft = service.write(brief().edition, "plain", silent)

    assert writer.read == [f"{BRIDGE}."]
    assert draft.notes == ["T5 reads only English, so posts in Spanish (1) are left out."]


def test_the_page_and_every_export_say_that_a_machine_wrote_it(edition, writer, manager, api, work):
    client, page = api(manager), reverse("draft", args=["flood", edition.pk])
    client.post(page, {"shape": "plain"}, format="multipart")
    work("draft")

    shown, printed = client.get(page).text, client.get(f"{page}document/").text
    markdown, word = (
        client.get(f"{page}document/?format={each}", follow=True) for each in ("markdown", "word")
    )
    in_word = "\n".join(each.text for each in docx.Document(io.BytesIO(word.content)).paragraphs)

    assert 'Twelve people were injured.&nbsp;<a href="#cited-1"' in shown
    for text in (shown, printed, markdown.text, in_word):
        assert "Machine-written draft" in text
        assert "A machine wrote this" in text
        assert "40 people" not in text
    assert "Twelve people were injured. [1]" in in_word
    assert "0917" in shown
    assert "0917" not in printed + markdown.text + in_word


def test_the_command_writes_one_only_when_asked(posts, writer):
    def summarize(*options):
        return CliRunner().invoke(cli.main, ["summarize", "flood", *options]).stdout

    assert "draft" not in orjson.loads(summarize("--json"))
    assert summarize("--draft").startswith("# Machine-written draft")
    assert orjson.loads(summarize("--draft-by-cluster", "--json"))["draft"]["shape"] == "clusters"
