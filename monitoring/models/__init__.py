from monitoring.models import ranking, search, sources, tracking, triage

__all__ = ["ranking", "search", "sources", "tracking", "triage"]
