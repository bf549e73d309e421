"""Ready sets of classes that a new project can start from, and that an import recognises."""

from collections.abc import Collection, Sequence

from annotation.names import name_key
from annotation.schemes.help_requests import HELP_REQUESTS
from annotation.schemes.ocha import OCHA
from annotation.schemes.scheme import Entry, Scheme
from annotation.schemes.trec_is import TREC_IS

__all__ = ["HELP_REQUESTS", "OCHA", "SCHEMES", "TREC_IS", "Entry", "Scheme", "entries_for"]

SCHEMES = {
    "ocha": Scheme("UN OCHA humanitarian classes", OCHA),
    "trec-is": Scheme(
        "TREC-IS information types, with priorities", TREC_IS, multi_label=True, priorities=True
    ),
    "help-requests": Scheme("Help requests that can be acted on", HELP_REQUESTS),
}
# "News" and "Weather" alone could be anyone's classes.
_FEWEST_TO_RECOGNISE = 4
_MOST = 0.75


def entries_for(new: Sequence[str], known: Collection[str] = ()) -> list[Entry]:
    """The classes to add for these new names, in a project that has the `known` ones.

    When most of the names are one ready scheme's, those get its descriptions and flags, and its
    order. With several classes a post, an unused class takes nothing from the others, so a project
    that has most of such a scheme also gets the rest.
    """
    spelled = {name_key(name): name for name in new}
    keys = spelled.keys() | map(name_key, known)
    for scheme in SCHEMES.values():
        ready = {name_key(entry.name): entry for entry in scheme.entries}
        shared = len(keys & ready.keys())
        if spelled and shared >= max(_MOST * len(keys), min(_FEWEST_TO_RECOGNISE, len(ready))):
            whole = scheme.multi_label and shared >= _MOST * len(ready)
            described = [
                entry._replace(name=spelled.get(key, entry.name))
                for key, entry in ready.items()
                if key in spelled or (whole and key not in keys)
            ]
            return described + [Entry(name) for key, name in spelled.items() if key not in ready]
    return [Entry(name) for name in spelled.values()]
