"""How well and how quickly an event is tracked.

    python -m benchmarks.tracking development DATA HOME
    python -m benchmarks.tracking test DATA HOME
    python -m benchmarks.tracking speed DATA HOME

HOME is a scratch data folder. The encoder and its vectors stay in it for the next run.
Settings are chosen on `development`, never on `test`.
"""
