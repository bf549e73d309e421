"""A structured query, as in Vitiugin, 2023, section 5.4.2."""

import re
from typing import NamedTuple

# An encoder reads "NUMBER dead" as being about numbers, and "20 dead" as a toll.
_BLANKS = {"NUMBER": "20", "NUM": "20", "LOCATION": "the city", "LOC": "the city"}
_BLANK = re.compile(rf"\b(?:{'|'.join(_BLANKS)})\b")


class Query(NamedTuple):
    name: str
    keywords: tuple[str, ...]
    templates: tuple[str, ...]
    examples: tuple[str, ...]

    @property
    def groups(self) -> list[list[str]]:
        """The texts of each part that has any, with their blanks filled in."""
        return [
            [_BLANK.sub(lambda blank: _BLANKS[blank[0]], text) for text in part]
            for part in (self.keywords, self.templates, self.examples)
            if part
        ]
