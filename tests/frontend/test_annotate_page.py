from itertools import permutations

from annotation import classes
from frontend.views.annotate import class_keys
from learning.models import Findings


def test_every_class_has_a_key_that_begins_no_other():
    for count in range(classes.MOST_CLASSES + 1):
        keys = class_keys(count)
        assert len(keys) == count
        assert not any(key.startswith(other) for key, other in permutations(keys, 2))


def test_two_digits_are_used_only_where_single_ones_run_out():
    assert class_keys(10) == list("1234567890")
    assert class_keys(11) == [*"123456789", "01", "02"]
    assert class_keys(25)[7:10] == ["8", "91", "92"]


def test_a_viewer_cannot_open_the_screen(viewer, first, browse):
    assert browse(viewer).get("/projects/flood/annotate/").status_code == 403
    assert browse(first).get("/projects/flood/annotate/").status_code == 200


def test_the_screen_shows_how_the_model_has_improved(project, first, browse):
    points = [
        {"labels": labels, "macro_f1": score, "low": score - 0.1, "high": score + 0.1}
        for labels, score in [(20, 0.41), (200, 0.78)]
    ]
    Findings.objects.create(
        project=project,
        revision=200,
        curve={"points": points, "posts": 200, "cross_validated": True},
        verdict={"state": "paying", "text": ""},
    )
    html = browse(first).get("/projects/flood/annotate/").text
    assert "<b>78%</b>" in html
    assert "after 200 training labels. After 20 it was 41%." in html
