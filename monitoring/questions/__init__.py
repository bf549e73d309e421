"""Standing questions: saved queries that rank the informative posts, each with its own briefing."""
