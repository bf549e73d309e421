"""When two spellings name the same class."""

from unicodedata import normalize

# What files put in a cell that has no value, by `name_key`.
PLACEHOLDERS = {"-", "n/a", "#n/a", "nan", "null"}


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or underscores are one class."""
    return " ".join(normalize("NFKC", name).replace("_", " ").casefold().split())
