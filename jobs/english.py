"""Counts as messages say them."""


def counted(count: int, one: str, many: str = "") -> str:
    """Such as "1 post" and "1,200 posts". Give `many` where an s won't do: "rows are"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
