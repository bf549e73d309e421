"""Search by meaning and standing questions.

TOCSIN_HOME=EMPTY_FOLDER python -m benchmarks.search quality DATA [--english]
TOCSIN_HOME=EMPTY_FOLDER python -m benchmarks.search speed DATA [--sizes N...]
"""
