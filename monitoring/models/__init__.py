from monitoring.models import communities, ranking, search, sources, tracking, triage

__all__ = ["communities", "ranking", "search", "sources", "tracking", "triage"]
