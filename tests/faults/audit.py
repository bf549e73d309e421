"""What must hold after any kill, read from the database and compared with what was acknowledged."""

import uuid
from dataclasses import dataclass, field


@dataclass
class Ledger:
    labels: dict = field(default_factory=dict)  # the post and the class, by the save's key
    posts: int = 0
    imported_labels: int = 0
    sound_versions: set = field(default_factory=set)


def everything(site, ledger):
    for check in (labels_are_kept_once, posts_are_kept_once, models_are_whole, all_is_scored):
        check(site, ledger)


def labels_are_kept_once(site, ledger):
    rows = site.rows(
        "SELECT a.key, p.external_id, a.classes, l.classes FROM annotation_annotation a "
        "JOIN annotation_post p ON p.id = a.post_id "
        "LEFT JOIN annotation_label l ON l.wording_id = a.wording_id "
        "WHERE a.annotator_id IS NOT NULL"
    )
    names = {str(pk): name for pk, name in site.rows("SELECT id, name FROM annotation_postclass")}
    stored = {
        key and uuid.UUID(str(key)): (post, names[classes.strip(" ,")])
        for key, post, classes, settled in rows
        if settled == classes
    }
    assert not (lost := ledger.labels.items() - stored.items()), f"Labels were lost: {lost}"
    [(saves,)] = site.rows("SELECT sum(saves) FROM annotation_member")
    assert len(rows) == saves == len(ledger.labels), "Labels were doubled."
    imported = site.count("annotation_annotation WHERE annotator_id IS NULL")
    assert imported == ledger.imported_labels, "Imported labels were lost or doubled."


def posts_are_kept_once(site, ledger):
    counted = [site.count(f"annotation_{table}") for table in ("post", "wording", "label")]
    assert counted[0] == ledger.posts, "Posts were lost or doubled."
    [tally] = site.rows("SELECT posts, wordings, labels FROM annotation_tally")
    assert list(tally) == counted, "The tally has drifted."
    unfinished = site.count("annotation_import WHERE state <> 'done' OR file <> ''")
    assert not unfinished, "An import was left unfinished."


def models_are_whole(site, ledger):
    """Each version, live or not, is loaded by the web server, which did not train it."""
    assert site.count("learning_modelversion WHERE live") == 1, "No model is live."
    numbers = {
        each for (each,) in site.rows("SELECT number FROM learning_modelversion WHERE folder <> ''")
    }
    for number in numbers - ledger.sound_versions:
        [read] = site.call("predict/", {"version": number, "texts": ["bridge collapsed"]})
        assert abs(sum(read["scores"].values()) - 1) < 0.01, f"Version {number} is broken."
        ledger.sound_versions.add(number)


def all_is_scored(site, ledger):
    by_live = "learning_prediction p JOIN learning_modelversion v ON v.id = p.version_id AND v.live"
    wordings = site.count("annotation_wording")
    assert site.count(by_live) == site.count("learning_vector") == wordings, "Posts were missed."


def no_job_failed(site):
    failed = site.rows("SELECT kind, error FROM jobs_job WHERE state = 'failed'")
    assert not failed, f"Jobs failed: {failed}"
