"""How many of a project's texts are in each language, and whether that makes it multilingual."""

from collections import Counter
from collections.abc import Mapping

from django.db.models import Count, QuerySet

from annotation.languages import ENGLISH, UNKNOWN
from annotation.models import Project, Wording
from jobs import service as jobs

# Shares of the texts of known language that are not English. A change of encoder recomputes every
# vector, and the gap between the two keeps a project that hovers near one from changing often.
BECOMES_MULTILINGUAL, STOPS_BEING_MULTILINGUAL = 0.10, 0.05
FEWEST_NOT_ENGLISH = 30  # unless they are the majority: a stream's first posts may be anything
FEWEST_IN_MAJORITY = 5


def counts(project: Project) -> dict[str, int]:
    """Distinct texts by language, the commonest first and the unknown last."""
    pairs = project.tally.languages.items()
    return dict(sorted(pairs, key=lambda pair: (pair[0] == UNKNOWN, -pair[1], pair[0])))


def not_english(counts: Mapping[str, int]) -> tuple[int, float]:
    """How many texts, and their share of those whose language is known."""
    others = sum(count for code, count in counts.items() if code not in (ENGLISH, UNKNOWN))
    return others, others / max(others + counts.get(ENGLISH, 0), 1)


def is_multilingual(counts: Mapping[str, int], was: bool = False) -> bool:
    others, share = not_english(counts)
    if was:
        return share >= STOPS_BEING_MULTILINGUAL
    enough = FEWEST_IN_MAJORITY if share > 0.5 else FEWEST_NOT_ENGLISH
    return share >= BECOMES_MULTILINGUAL and others >= enough


def change(project: Project, by: Mapping[str, int]) -> None:
    """Count texts that have come or gone. The caller holds the project's lock."""
    if not any(by.values()):
        return
    tally, after = project.tally, Counter(project.tally.languages)
    after.update(by)
    was = tally.multilingual
    tally.languages, tally.multilingual = dict(+after), is_multilingual(after, was)
    tally.save(update_fields=["languages", "multilingual"])
    if tally.multilingual != was:
        jobs.announce("posts changed", project.pk)


def forget(project: Project, wordings: QuerySet[Wording]) -> None:
    """Before these wordings are deleted."""
    going = wordings.values_list("language").annotate(Count("pk"))
    change(project, {code: -count for code, count in going})
