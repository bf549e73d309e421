"""A handful of the kills that `python -m benchmarks.faults` deals by the hundred."""

import shutil

import pytest

from tests import services
from tests.faults import audit
from tests.faults.site import site
from tests.faults.trial import Trial

ROUNDS = [
    ("annotating", "broker"),
    ("importing", "web server"),
    ("scoring", "worker"),
    ("training", "worker"),
]
A_SAVE = "annotation_annotation WHERE key IS NOT NULL"
# Each harm that the audit must notice, the one that it looks for last coming first.
HARMS = [
    ("DELETE FROM learning_vector", "Posts were missed"),
    ("UPDATE learning_modelversion SET number = number + 9, folder = 'lost'", "is gone"),
    ("UPDATE annotation_import SET state = 'storing'", "left unfinished"),
    (
        "INSERT INTO annotation_annotation SELECT (jsonb_populate_record(a, "
        """'{"id": 0, "key": null, "current": false}')).* FROM annotation_annotation a """
        "WHERE key IS NOT NULL LIMIT 1",
        "Labels were doubled",
    ),
    (f"DELETE FROM annotation_annotation WHERE id = (SELECT max(id) FROM {A_SAVE})", "were lost"),
]


@pytest.mark.services
def test_machines_that_share_postgresql_redis_and_a_bucket_lose_nothing_to_kills(tmp_path, encoder):
    if not (services.postgres_programs() and shutil.which("redis-server")):
        pytest.skip("PostgreSQL or Redis is not installed.")
    with site(tmp_path, encoder, postgres=True, s3=True) as here:
        here.start_workers("one", ["quick", "bulk", "train"])
        here.start_workers("two", ["bulk"])
        trial = Trial(here, seed=0, kinds={"refit", "import", "index", "score", "train"})
        for activity, victim in ROUNDS:
            trial.round(activity, victim)
        assert here.count("jobs_job WHERE kind = 'score' AND key = '1'"), "Nobody helped to score."

        for harm, complaint in HARMS:
            here.rows(harm)
            with pytest.raises(AssertionError, match=complaint):
                audit.everything(here, trial.ledger)
