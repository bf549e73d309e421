"""The ends of a time window, as people type them."""

from datetime import MAXYEAR, MINYEAR, date, datetime, timedelta, tzinfo

from jobs.problem import Problem

Ends = tuple[datetime | None, datetime | None]


def bound(text: str, zone: tzinfo, end: bool = False) -> datetime:
    """A window holds `since <= time < until`, so a bare date as its `end` takes in that day."""
    text = text.strip()
    try:
        moment = datetime.fromisoformat(text)
        if end and len(text) <= len(date.min.isoformat()):
            moment += timedelta(days=1)
        if not MINYEAR < moment.year < MAXYEAR:  # another zone may have no such year
            raise OverflowError
        return moment if moment.tzinfo else moment.replace(tzinfo=zone)
    except (ValueError, OverflowError) as error:
        raise Problem(f"“{text}” is not a time. Write 2026-09-15 or 2026-09-15T14:30.") from error


def ends(since: str, until: str, zone: tzinfo) -> Ends:
    """None where nothing was typed."""
    return bound(since, zone) if since else None, bound(until, zone, end=True) if until else None


def window(since: str, until: str, zone: tzinfo) -> Ends:
    """As `ends`, for work that would be wasted on a window that can hold nothing."""
    start, end = ends(since, until, zone)
    if start and end and start >= end:
        raise Problem(f"The window ends ({until}) no later than it starts ({since}). Swap them.")
    return start, end
