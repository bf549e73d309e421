from datetime import timedelta

from annotation import words
from summarization.summarizers.candidates import Candidate
from tests import story


def made(*texts, minutes_apart=60, **fields):
    """A candidate for each text, in time order."""
    step = timedelta(minutes=minutes_apart)
    return [
        Candidate(number, text, words.tokens(text), story.START + number * step, **fields)
        for number, text in enumerate(texts)
    ]
