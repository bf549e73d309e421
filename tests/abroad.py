"""The story's flood, as its neighbours tell it."""

from annotation.records import Answer, Record
from tests import story

TEXTS = {
    "es": [
        "El puente se ha caído y nadie puede cruzar el río",
        "Necesitamos agua y comida para los niños del barrio",
        "Qué buen partido hemos visto esta tarde con los amigos",
    ],
    "ne": [
        "पुल भत्किएको छ र कोही पनि खोला तर्न सक्दैन",
        "हामीलाई खानेपानी र खाना चाहिएको छ",
        "आजको खेल धेरै राम्रो भएको थियो",
    ],
}


def records(language, count, labelled=False, split="train", first=0):
    """Distinct posts that do not name their language. The story's classes take turns."""
    return [
        Record(
            id=f"{language}{number}",
            text=f"{TEXTS[language][number % 3]} {number}",
            split=split,
            answers=[Answer([list(story.PHRASES)[number % 3]])] if labelled else [],
        )
        for number in range(first, first + count)
    ]
