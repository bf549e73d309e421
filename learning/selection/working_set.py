"""The bounded part of the pool that a refit looks at, so that its cost is not the pool's size."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field

from annotation.words import Tokens

SAMPLE = 3000
# Running the encoder is most of a refit, so these many new texts set how long one takes.
INTAKE = 64
FIRST_INTAKE = 400


@dataclass
class WorkingSet:
    """Unlabelled texts by key: a fair sample that is renewed in turn, and the promising ones."""

    sample: dict[int, Tokens] = field(default_factory=dict)
    promising: dict[int, Tokens] = field(default_factory=dict)

    @property
    def texts(self) -> dict[int, Tokens]:
        return self.sample | self.promising

    def renew(self, fresh: Mapping[int, Tokens], embedded: Container[int]) -> None:
        """Fill the sample with texts that have a vector, then swap its oldest for a few more."""
        new = [key for key in fresh if key not in self.sample]
        free = [key for key in new if key in embedded][: SAMPLE - len(self.sample)]
        self.sample |= {key: fresh[key] for key in free}
        rest = [key for key in new if key not in self.sample]
        self.sample |= {k: fresh[k] for k in rest[: max(INTAKE, FIRST_INTAKE - len(self.sample))]}
        for key in list(self.sample)[:-SAMPLE]:
            del self.sample[key]

    def drop(self, keys: Iterable[int]) -> None:
        for key in keys:
            self.sample.pop(key, None)
            self.promising.pop(key, None)
