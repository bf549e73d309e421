"""The words of a query, and what a text gains for having them."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Self

from annotation import text_index
from annotation.models import Project
from jobs.problem import Problem
from summarization.summarizers.terms import STOP_WORDS

LONGEST = 2000  # characters
MOST_WORDS = 8
MOST_TEXTS = 3000  # for each word
FEW_TEXTS = 25
# In units of a cosine.
FOR_WORDS, FOR_NAMES, FIRST = 0.35, 0.3, 3.0

Word = tuple[str, ...]  # its terms: "1,200" has two


@dataclass(frozen=True)
class Words:
    required: str  # for `PostFilter.text`: quoted phrases, mentions and links
    words: list[Word]
    names: list[Word]  # those of the words that look like a name or a number
    has_meaning: bool  # it has a letter that an encoder reads

    @classmethod
    def of(cls, query: str) -> Self:
        if len(query) > LONGEST:
            raise Problem(f"A query can be {LONGEST:,} characters long at most.")
        required: list[str] = []
        signs: list[str] = []
        is_name: dict[Word, bool] = {}
        for quoted, bare in text_index.QUOTED_OR_NOT.findall(query):
            word = tuple(text_index.terms(bare))
            if quoted.strip():
                required.append(f'"{quoted}"')
            elif not word:
                (required if any(map(str.isalnum, bare)) else signs).append(bare)
            elif not STOP_WORDS.issuperset(word) or (bare.isupper() and len(word[0]) > 1):
                marked = bare[0] == "#" or any(each.isupper() or each.isdigit() for each in bare)
                is_name[word] = marked or is_name.get(word, False)
        if not (is_name or required):
            required = [each for each in signs if not each.isascii()]  # such as an emoji
        if not (is_name or required):
            raise Problem(
                "There is nothing to look for in this query. Try “bridge collapsed”, or a name."
            )
        words = sorted(is_name, key=lambda word: (not is_name[word], -len("".join(word))))
        words = words[:MOST_WORDS]
        letters = any(map(str.isalpha, "".join(text_index.terms(query))))
        return cls(" ".join(required), words, [each for each in words if is_name[each]], letters)

    def bonuses(self, project: Project) -> dict[int, float]:
        """By wording id. A rare word counts for more, and all of the words for far more."""
        if not self.words:
            return {}
        texts = project.tally.wordings + 2
        having = {word: _having(project, [word]) for word in self.words}
        rarity = {word: _rarity(len(ids), texts) for word, ids in having.items()}
        whole = _having(project, self.words) if len(having) > 1 else having[self.words[0]]
        held, named, total = (
            defaultdict[int, float](float),
            dict[int, float](),
            sum(rarity.values()),
        )
        for word, ids in having.items():
            for pk in {*ids, *whole}:
                held[pk] += rarity[word] / total
                if word in self.names:
                    named[pk] = named.get(pk, 0) + FOR_NAMES * rarity[word] / len(self.names)
        weight = FOR_WORDS * min(total, 1)
        bonuses = {pk: weight * share**2 + named.get(pk, 0) for pk, share in held.items()}
        # Many texts with a plain word would crowd out every other language, so they only gain.
        if len(whole) <= FEW_TEXTS or self.names == self.words:
            bonuses |= {pk: bonuses[pk] + FIRST for pk in whole}
        return bonuses


def _having(project: Project, words: list[Word]) -> list[int]:
    return text_index.some_with(project.pk, [(list(word), True) for word in words], MOST_TEXTS)


def _rarity(count: int, texts: int) -> float:
    """From 1 for a word that no text has, to near 0 for one that all have."""
    if count == MOST_TEXTS:
        count = max(count, texts // 20)
    return max(math.log(texts / (count + 1)) / math.log(texts), 0.01)
