from monitoring.models import sources, tracking, triage

__all__ = ["sources", "tracking", "triage"]
