import argparse
from pathlib import Path

from benchmarks import search
from tocsin import cli

parser = argparse.ArgumentParser(description=search.__doc__)
parser.add_argument("part", choices=["quality", "speed"])
parser.add_argument("data", type=Path)
parser.add_argument("--english", action="store_true", help="Four events that were tuned on.")
parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
asked = parser.parse_args()
cli.set_up()
cli.migrate()

from benchmarks.search import quality, speed  # noqa: E402

if asked.part == "quality":
    quality.main(asked.data, asked.english)
else:
    speed.main(asked.data, asked.sizes)
