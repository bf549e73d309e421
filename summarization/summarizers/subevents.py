"""DEPSUB: sub-events as noun-verb pairs, ranked (Rudra et al., 2018, section 4)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from summarization.summarizers import terms
from summarization.summarizers.candidates import Candidate, Pair

PAIRED_SHARE = 0.3


class SubEvent(NamedTuple):
    name: str  # as the posts most often put it
    weight: float
    posts: list[Candidate]  # those in which the parser paired the two words
    together: int  # how many posts have both


def ranked(posts: Sequence[Candidate]) -> dict[tuple[str, str], SubEvent]:
    """By noun and verb, the weightiest first. X and Y are the posts that have each word."""
    having: defaultdict[str, set[int]] = defaultdict(set)
    paired: defaultdict[tuple[str, str], dict[Candidate, Pair]] = defaultdict(dict)
    for post in posts:
        for term in post.terms:
            having[term].add(post.id)
        for pair in post.pairs:
            paired[pair.noun, pair.verb][post] = pair
            # A stemmer does not see "flee" in "fled".
            having[_term(pair.noun)].add(post.id)
            having[_term(pair.verb)].add(post.id)

    found = {}
    for (noun, verb), own in paired.items():
        x, y = having[_term(noun)], having[_term(verb)]
        both, fewer = len(x & y), min(len(x), len(y))
        discount = both / (1 + both) * fewer / (1 + fewer)  # equation 2
        wordings = Counter(_wording(post, pair) for post, pair in own.items())
        weight = both / fewer * discount  # equations 1 and 3
        found[noun, verb] = SubEvent(wordings.most_common(1)[0][0], weight, list(own), both)

    def standing(key: tuple[str, str]) -> tuple[float, float]:
        """Pairs that occur once all weigh the same. Those in a reposted rationale go first."""
        marked = (
            post for post, pair in paired[key].items() if pair.verb_at in (post.rationale or ())
        )
        return found[key].weight, sum(post.weight * post.copies for post in marked)

    return {key: found[key] for key in sorted(found, key=standing, reverse=True)}


def leading(posts: Sequence[Candidate], count: int) -> list[SubEvent]:
    """The first few that a reader would take for distinct events.

    The score counts the posts that have both words, so one wrong parse of "typhoon" and "heading"
    ranks with the best. And a much-shared headline has several pairs, which all rank alike.
    """
    kept: dict[frozenset[str], SubEvent] = {}
    seen: set[Candidate] = set()
    for each in ranked(posts).values():
        stems = terms.of(each.name.split())
        sound = len(stems) == 2 and len(each.posts) >= PAIRED_SHARE * each.together
        novel = stems not in kept and 2 * len(seen.intersection(each.posts)) <= len(each.posts)
        if sound and novel and len(kept) < count and not _is_tag(each):
            kept[stems] = each
            seen.update(each.posts)
    return list(kept.values())


def _is_tag(sub_event: SubEvent) -> bool:
    """The parser takes the hashtags around a sentence for parts of it."""
    tags = {f"#{word}" for word in sub_event.name.split()}
    return 2 * sum(not tags.isdisjoint(post.tokens) for post in sub_event.posts) > len(
        sub_event.posts
    )


def _term(lemma: str) -> str:
    return " ".join(terms.in_token(lemma))


def _wording(post: Candidate, pair: Pair) -> str:
    shown = (post.tokens[at].strip("\"'“”‘’()[]#.,:;!?…") for at in sorted(pair[2:]))
    return " ".join(shown)
