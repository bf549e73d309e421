"""Kills Tocsin's processes in the middle of their work, and audits the database after each kill.

    python -m benchmarks.faults sqlite|postgresql [--kills N] [--seed N] [--s3]

It stops with an error at the first label that is lost or doubled, stuck job or broken model.
"""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests import tiny_encoder
from tests.faults.site import QUEUES, site
from tests.faults.trial import KINDS, Trial, plan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", choices=["sqlite", "postgresql"])
    parser.add_argument("--kills", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--s3", action="store_true", help="Keep the files in a stand-in for S3.")
    asked = parser.parse_args()
    seconds = defaultdict(list)
    with tempfile.TemporaryDirectory(prefix="tocsin-faults-") as folder:
        encoder = str(tiny_encoder.build(Path(folder, "encoder")))
        with site(folder, encoder, asked.database == "postgresql", asked.s3) as here:
            here.start_workers("one", QUEUES)
            victims = ["web server", "worker"]
            if here.has_broker:
                here.start_workers("two", ["bulk"])
                victims.append("broker")
            trial = Trial(here, asked.seed)
            # A whole machine takes half a minute to be missed, so few of them are killed.
            rounds = plan(asked.kills, asked.seed, victims)
            rounds += plan(asked.kills // 24, asked.seed, ["machine"])
            for number, (activity, victim) in enumerate(rounds, 1):
                seconds[victim, activity].append(took := trial.round(activity, victim))
                intact = f"{len(trial.ledger.labels)} saved labels intact"
                print(f"{number}. {victim}, {activity}: {took:.1f} s, {intact}", file=sys.stderr)
            ledger, unanswered = trial.ledger, len(here.unanswered)

    print(f"| Killed | {' | '.join(KINDS)} | Median s | Longest s |")
    for victim in sorted({victim for victim, _ in seconds}):
        times = [seconds.get((victim, activity), []) for activity in KINDS]
        every, kills = [s for each in times for s in each], " | ".join(str(len(t)) for t in times)
        print(f"| {victim} | {kills} | {statistics.median(every):.1f} | {max(every):.1f} |")
    print(
        f"{len(rounds)} kills. Intact: {len(ledger.labels):,} saved labels, "
        f"{ledger.imported_labels:,} imported ones, {ledger.posts:,} posts and "
        f"{len(ledger.sound_versions)} models. Requests sent again: {unanswered}."
    )


if __name__ == "__main__":
    main()
