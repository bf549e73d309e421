from annotation import flags, ingest
from tests import story

HOSTILE = '<script>alert("x")</script> bridge'


def test_a_post_stays_text_on_each_page_that_shows_it(project, first, reviewer, browse):
    [post] = story.add(project, HOSTILE)
    flags.add(first, post, HOSTILE)
    for path in ["posts/", "posts/one/?id=t0", "review/", "posts/?text=<script>alert"]:
        page = browse(reviewer).get(f"/projects/flood/{path}").text
        assert "&lt;script&gt;alert" in page
        assert "<script>alert" not in page


def test_a_filter_that_cannot_be_read_is_explained_beside_the_form(viewer, browse):
    page = browse(viewer).get("/projects/flood/posts/?since=soon&text=bridge").text
    assert "is not a time" in page
    assert 'value="bridge"' in page


def test_the_form_as_a_browser_sends_it_with_blank_fields_filters(live, viewer, browse):
    blank = "label=&state=&annotator=&since=&min_confidence=&max_confidence=&split="
    page = browse(viewer).get(f"/projects/flood/posts/?predicted=needs&{blank}")
    assert page.context["page"].count == 16
    assert "FAC-BERT v1" in page.text


def test_a_bulk_label_goes_to_the_ticked_posts_or_to_all_that_match(project, reviewer, browse):
    ingest.store(project, story.records(9, labelled=False))
    url, client = "/projects/flood/posts/act/?until=2026-03-01T04:00", browse(reviewer)
    client.post(url, {"label": "needs"})
    assert project.labels.count() == 0
    client.post(url, {"label": "needs", "post": ["p8"]})
    assert project.labels.count() == 1
    client.post(url, {"label": "needs", "all": "1"})
    assert project.labels.count() == 5


def test_a_viewer_reads_a_post_but_cannot_answer(live, viewer, browse):
    page = browse(viewer).get("/projects/flood/posts/one/?id=p0").text
    assert "What the model reads" in page
    assert "Correct the label" not in page
    answer = {"post": "p0", "labels": "needs"}
    assert browse(viewer).post("/projects/flood/review/answer/", answer).status_code == 403


def test_a_post_s_page_says_its_language(project, viewer, browse):
    story.add(project, "Se cayó el puente y necesitamos agua para los niños del pueblo")
    assert "Spanish · " in browse(viewer).get("/projects/flood/posts/one/?id=t0").text
