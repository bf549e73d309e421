import argparse
import os
from importlib import import_module
from pathlib import Path

from benchmarks import briefings
from tocsin import cli

parser = argparse.ArgumentParser(description=briefings.__doc__)
parser.add_argument("benchmark", choices=["quality", "priority", "drafts", "writers", "speed"])
parser.add_argument("data", type=Path)
parser.add_argument("home")
arguments = parser.parse_args()
os.environ["TOCSIN_HOME"] = arguments.home
cli.set_up()
cli.migrate()
import_module(f"{briefings.__name__}.{arguments.benchmark}").main(arguments.data)
