from monitoring.models import ranking, sources, tracking, triage

__all__ = ["ranking", "sources", "tracking", "triage"]
