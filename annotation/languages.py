"""A language's one code and its name, and which language a text is in."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import langcodes
import pycld2
import regex

from annotation.words import UNSPACED
from jobs.problem import Problem

UNKNOWN = ""
UNDETERMINED = "und"  # how a person asks for the unknown, where blank would mean any language
ENGLISH = "en"
FEWEST_WORDS = 3

_LONGEST_NAME = 60
_READ = 1000  # characters: more would not change the answer
# Hashtags are left out: people tag in English whatever they write in.
_WORD = regex.compile(r"(?<![#\w])\p{L}[\p{L}\p{M}'’-]*")
_ADDED_SPACE = regex.compile(rf"(?<=[{UNSPACED}]) ")
_SAME = {"nb": "no", "tl": "fil"}
_NO_LANGUAGE = regex.compile("art|mis|mul|zxx|q[a-t][a-z]|x-.*")  # the last two are private
_BLANKS = ("", "NA", "NaN", "nan")  # as R and pandas write them, and not Nauruan or Min Nan
# What CLD2 often calls a short post in a widespread language. It is asked again, with that hint.
_LOOK_ALIKES = {"gl": "es", "co": "it", "gn": "en", "sco": "en", "war": "en"}
# Its answers that are nearly always wrong, as next to nobody posts in them.
_UNLIKELY = {"un", "co", "ia", "ie", "la", "sco", "tlh", "vo"}


@lru_cache(maxsize=4096)
def code(given: str) -> str:
    """One code for a language: `ES`, `es-MX`, `spa` and `Spanish` are all `es`."""
    given = given.strip()[:_LONGEST_NAME]
    if given in _BLANKS:
        return UNKNOWN
    language = None
    with suppress(ValueError):
        language = langcodes.Language.get(given).language
    if not (language and langcodes.tag_is_valid(language)):
        language = _named(given)
    if not language or _NO_LANGUAGE.fullmatch(language):
        return UNKNOWN
    broad = langcodes.Language.make(language).prefer_macrolanguage().language or UNKNOWN
    return _SAME.get(broad, broad)


def typed(given: str) -> str:
    """The code of a language that a person asks for."""
    found = code(given)
    if found or given.strip().lower() in (UNDETERMINED, "unknown"):
        return found
    raise Problem(
        f"There is no language “{given.strip()[:_LONGEST_NAME]}”. Use a name such as Spanish, or "
        "a code such as es."
    )


@lru_cache(maxsize=4096)
def name(code: str) -> str:
    return langcodes.Language.make(code).language_name() if code else "Unknown"


def names(codes: Iterable[str]) -> str:
    """As in a sentence."""
    *others, last = map(name, codes)
    return f"{', '.join(others)} and {last}" if others else last


def detect(joined_tokens: str) -> str:
    """A text that is too short to tell, or too mixed, is of unknown language."""
    found = _WORD.findall(joined_tokens, endpos=_READ)
    if len(found) < FEWEST_WORDS:
        return UNKNOWN
    text = " ".join(found)
    if not text.isascii():
        text = _ADDED_SPACE.sub("", text)
    language = _asked(text)
    if language in _LOOK_ALIKES:
        language = _asked(text, hintLanguage=_LOOK_ALIKES[language])
    return UNKNOWN if language in _UNLIKELY else code(language)


def of(joined_tokens: str, given: str) -> str:
    """What a file or a source says stands."""
    return code(given) or detect(joined_tokens)


def _asked(text: str, **hints: str) -> str:
    try:
        reliable, _, ranked = pycld2.detect(text, isPlainText=True, **hints)
    except pycld2.error:  # a letter that is newer than its tables
        return "un"
    return ranked[0][1] if reliable else "un"


def _named(given: str) -> str | None:
    # Short strings are the names of obscure languages too often: "no data", "n/a".
    if len(given) > 3:
        with suppress(LookupError, UnicodeError):
            found = langcodes.find(given, "en") if given.isascii() else langcodes.find(given)
            return found.language
    return None
