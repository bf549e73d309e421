from typing import NamedTuple


class Entry(NamedTuple):
    name: str
    description: str = ""
    keywords: str = ""
    actionable: bool = False


class Scheme(NamedTuple):
    title: str
    entries: list[Entry]
    multi_label: bool = False
    priorities: bool = False
