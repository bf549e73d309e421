from annotation import ingest
from tests import story


def test_an_annotator_saves_a_post_and_gets_the_next_in_one_request(project, first, api):
    ingest.store(project, story.records(5, labelled=False))
    client = api(first)
    shown, waiting = client.post("/api/projects/flood/next/", {"count": 2}).json()["posts"]

    answer = {"post": shown["id"], "labels": ["needs"], "rationales": [[0, 4]], "next": 2}
    saved = client.post("/api/projects/flood/annotations/", answer).json()

    assert saved["annotation"]["labels"] == ["needs"]
    assert saved["next"]["posts"][0] == waiting
    assert saved["next"]["progress"]["labels"] == 1
    assert project.labels.get().rationale == (0,)
