import argparse
from pathlib import Path

from benchmarks import tracking
from benchmarks.tracking import quality, speed

BENCHMARKS = {"development": quality.development, "test": quality.test, "speed": speed.main}

parser = argparse.ArgumentParser(description=tracking.__doc__)
parser.add_argument("benchmark", choices=BENCHMARKS)
parser.add_argument("data", type=Path)
parser.add_argument("home", type=Path)
arguments = parser.parse_args()
BENCHMARKS[arguments.benchmark](arguments.data, arguments.home)
