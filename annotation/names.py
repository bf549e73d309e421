"""When two spellings name the same class."""

from unicodedata import normalize


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or underscores are one class."""
    return " ".join(normalize("NFKC", name).replace("_", " ").casefold().split())
