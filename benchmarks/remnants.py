"""How many deleted posts can still be found in the bytes of a SQLite database.

    TOCSIN_HOME=EMPTY_FOLDER python -m benchmarks.remnants

Each post has a word of its own, which is also its id and its author. Half are deleted, in five
random rounds.
"""

import random
import re
import subprocess

from tocsin import cli

cli.set_up()

from django.conf import settings  # noqa: E402

from annotation import accounts, ingest, projects, text_index  # noqa: E402
from annotation.records import Record  # noqa: E402
from jobs.runner import silent  # noqa: E402
from keeping import erasing, scrubbing  # noqa: E402

POSTS, ROUNDS = 10_000, 5


def main() -> None:
    cli.migrate()
    project, pick = projects.create("remnants", accounts.owner()), random.Random(0)
    words = [f"zq{pick.getrandbits(48):012x}" for _ in range(POSTS)]
    texts = (f"Bridge down {word} {'at the river ' * pick.randrange(12)}" for word in words)
    pairs = zip(words, texts, strict=True)
    ingest.store(project, [Record(word, text, author=word, language="en") for word, text in pairs])
    text_index.catch_up()
    keys = list(project.posts.order_by("pk").values_list("pk", flat=True))
    going = pick.sample(range(POSTS), POSTS // 2)
    for turn in range(ROUNDS):
        erasing.erase(project, sorted(keys[at] for at in going[turn::ROUNDS]))

    def count(stage: str) -> None:
        # Read by another process: closing the file in this one would drop SQLite's locks.
        held = subprocess.check_output(["cat", *settings.HOME.glob("tocsin.sqlite3*")])
        # The index leaves out the first letters that a word shares with the one before it.
        ends = set(re.findall(rb"(?=([0-9a-f]{9}))", held))
        left = sum(words[at][-9:].encode() in ends for at in going)
        print(f"| {stage} | {left:,} of {len(going):,} |")

    count("After deleting the rows")
    scrubbing.COMPACTED_AT_ONCE = scrubbing.COMPACTED_WHEN_QUIET = 0
    scrubbing.scrub(silent)
    count("After clearing the index and the log")
    scrubbing.scrub(silent, compact=True)
    count("After compacting")


if __name__ == "__main__":
    main()
