"""Picks for people who can read little of the shortlist, as their languages are rare."""

from collections import Counter
from collections.abc import Collection

from django.db.models import QuerySet

from annotation import bulk, queue, readers
from annotation.models import Project, Wording
from learning.selection.planner import Adviser, Guess, Planner

ENOUGH = 8  # picks for one person: a refit follows every few labels
LOOKED_AT = 64
REASON = "Of the posts in the languages that you read, one that the model is least sure of."


def picks(
    project: Project,
    pool: QuerySet[Wording],
    shortlist: Collection[int],
    planner: Planner,
    adviser: Adviser | None,
) -> dict[int, Guess]:
    """More wordings of the pool by id, each reader's most doubtful first."""
    groups = sorted(filter(None, readers.at_work(project)))
    if not groups:
        return {}
    listed = Wording.objects.filter(pk__in=bulk.among(shortlist))
    have = Counter(listed.values_list("language", flat=True))
    found: dict[int, Guess] = {}
    for codes in groups:
        lacking = ENOUGH - sum(have[code] for code in codes)
        if lacking <= 0:
            continue
        # From a new place each time, or the texts that were passed over would be all that it saw.
        start = int(planner.random.integers(-(2**63), 2**63))
        rest = pool.exclude(pk__in=[*shortlist, *found])
        sample = queue.at_random([rest.filter(digest__gte=start)], codes, LOOKED_AT)
        sample += queue.at_random([rest.filter(digest__lt=start)], codes, LOOKED_AT - len(sample))
        guesses = planner.guesses({each.pk: each.tokens for each in sample}, adviser)
        for each in sorted(sample, key=lambda each: guesses[each.pk].scores.max())[:lacking]:
            found[each.pk] = guesses[each.pk]
            have[each.language] += 1
    return found
