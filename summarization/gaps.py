"""The gaps that deleted posts leave in editions that are already written."""

from django.db.models import QuerySet

from summarization.models import Section

THINNED = "Lines are missing here, as their posts have since been deleted."


def note(going: QuerySet) -> None:
    """Before these are deleted, or their sections would read as if there had been no news."""
    sections = Section.objects.filter(pk__in=going.values("section")).only("notes")
    unaware = [each for each in sections if THINNED not in each.notes]
    for each in unaware:
        each.notes.append(THINNED)
    Section.objects.bulk_update(unaware, ["notes"], batch_size=2000)
