"""The ends of a time window, as people type them."""

from datetime import MAXYEAR, MINYEAR, date, datetime, timedelta, tzinfo

from jobs.problem import Problem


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
