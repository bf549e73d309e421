"""Briefings: the few posts that cover what the rest say."""
