"""Which languages each encoder reads, and what people are told about that."""

from collections import Counter
from collections.abc import Iterable, Mapping

from annotation import language_mix, languages, words
from annotation.languages import ENGLISH, UNKNOWN
from annotation.models import Project
from learning.encoders import DEFAULT, MULTILINGUAL

WORTH_A_WARNING = 0.05  # of the texts of known language; fewer may be the detector's mistakes
MOST_NAMED = 3

_ENGLISH_ONLY = (
    DEFAULT,
    *(f"sentence-transformers/all-{each}-v2" for each in ("MiniLM-L6", "MiniLM-L12", "mpnet-base")),
    *("roberta-base", "vinai/bertweet-base"),
)
# As its model card lists them.
_ALIGNED = (
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr "
    "ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
)
_READS = dict.fromkeys(_ENGLISH_ONLY, frozenset([ENGLISH])) | {
    MULTILINGUAL: frozenset(_ALIGNED.split())
}


def lacks(encoder: str, language: str) -> bool:
    """Nothing is claimed of an encoder that Tocsin does not know."""
    return language != UNKNOWN and encoder in _READS and language not in _READS[encoder]


def warning(encoder: str, counts: Mapping[str, int]) -> str:
    """About texts, counted by language. It is empty if the encoder reads nearly all of them."""
    lacking = Counter({code: count for code, count in counts.items() if lacks(encoder, code)})
    known = sum(counts.values()) - counts.get(UNKNOWN, 0)
    if not lacking or lacking.total() < WORTH_A_WARNING * known:
        return ""
    commonest = [code for code, _ in lacking.most_common(MOST_NAMED)]
    named = languages.names(commonest)
    if len(lacking) > MOST_NAMED:
        named = f"{', '.join(map(languages.name, commonest))} and other languages"
    total = sum(counts.values())
    subject = f"{lacking.total():,} of {total:,} texts {'is' if lacking.total() == 1 else 'are'}"
    if lacks(MULTILINGUAL, commonest[0]):
        effect = "Only labels in the same language will teach a model much about such posts."
    else:
        effect = f"Answers for such posts are unreliable. Train with {MULTILINGUAL} instead."
    return (
        f"{subject if total > 1 else 'This text is'} in {named}, which the encoder "
        f"{encoder.rpartition('/')[2]} was not made for. {effect}"
    )


def warning_for(encoder: str, texts: Iterable[str]) -> str:
    distinct = {" ".join(words.tokens(text)) for text in texts}
    return warning(encoder, Counter(map(languages.detect, distinct)))


def why(project: Project) -> str:
    """The reason for `choices.encoder`."""
    tally = project.tally
    if project.encoder:
        return "It is chosen in the project’s settings."
    if not tally.multilingual:
        return (
            "Tocsin uses its English encoder until "
            f"{language_mix.BECOMES_MULTILINGUAL:.0%} of the texts are in other languages."
        )
    share = f"{language_mix.not_english(tally.languages)[1]:.0%} of the texts are not in English"
    if tally.encoder_missed_at:
        return (
            f"{share}, but the multilingual encoder could not be downloaded, so the English one "
            "stands in. Connect to the internet and train again, or bring the encoder from "
            "another machine with `tocsin encoders export` and `import`."
        )
    return (
        f"{share}, so Tocsin uses its multilingual encoder. With it, labels in one language teach "
        "the others."
    )
