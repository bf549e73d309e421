"""How good and how quick briefings are.

    python -m benchmarks.briefings quality DATA HOME
    python -m benchmarks.briefings speed DATA HOME

HOME is a scratch data folder. Models, predictions, vectors and parses stay in it, so a run that
is stopped goes on where it was.
"""
