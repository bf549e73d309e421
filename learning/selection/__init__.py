"""Choosing which posts to label next, and which of them deserve a rationale."""
