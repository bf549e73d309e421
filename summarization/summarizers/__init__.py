"""The algorithms. They take lists of `Candidate`, and know nothing of Django."""
