"""What marks each community: its accounts, posts, hashtags, languages, countries and bot scores."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

import numpy as np

from annotation.models import Post, Wording
from monitoring.communities import countries, gathering, hashtags, profiles
from monitoring.communities.gathering import Talk
from monitoring.communities.network import NOBODY, Integers, Partition, counts
from monitoring.models.communities import Community, Trait

MOST_COMMUNITIES = 30
FEWEST_ACCOUNTS = 3
MOST_ACCOUNTS, MOST_HASHTAGS, MOST_POSTS = 20, 10, 5


def describe(talk: Talk, found: Partition) -> tuple[list[Community], list[Trait]]:
    """The largest communities, with their traits. None is stored yet."""
    sizes = [int(size) for size in found.sizes[:MOST_COMMUNITIES] if size >= FEWEST_ACCOUNTS]
    if not sizes:
        return [], []
    membership, of_post = found.membership(len(sizes)), found.community[talk.author]
    made = (membership @ found.reposts).tocsr()
    flows, received = (made @ membership.T).toarray(), _column_sums(found)
    communities, traits = [], list[Trait]()
    for index, size in enumerate(sizes):
        [own] = np.nonzero(of_post == index)
        spoken = Counter(talk.language[own].tolist())
        community = Community(
            number=index + 1,
            accounts=size,
            posts=len(own),
            reposts=int(made[index].sum()),
            flows=flows[index].tolist(),
            languages=[[talk.languages[at], count] for at, count in spoken.most_common()],
        )
        communities.append(community)
        traits += _accounts(community, talk, membership[index].indices, received)
        traits += _posts(community, talk, own[talk.reposted[own] != NOBODY])
    _add_profiles(communities, talk, found)
    return communities, traits + list(_hashtags(communities, talk, found))


def _column_sums(found: Partition) -> Integers:
    return np.asarray(found.reposts.sum(axis=0)).ravel()


def _largest(values: Integers, most: int) -> list[int]:
    return [at for at in np.argsort(-values, kind="stable")[:most].tolist() if values[at]]


def _accounts(
    community: Community, talk: Talk, members: Integers, received: Integers
) -> Iterator[Trait]:
    for account in members[_largest(received[members], MOST_ACCOUNTS)]:
        yield Trait(
            community=community,
            kind=Trait.Kind.ACCOUNT,
            post_id=int(talk.witness[account]),
            text=talk.names[account],
            count=int(received[account]),
        )


def _posts(community: Community, talk: Talk, reposts: Integers) -> Iterator[Trait]:
    _, firsts, copies = np.unique(talk.wording[reposts], return_index=True, return_counts=True)
    for at in _largest(copies, MOST_POSTS):
        post = int(talk.post[reposts[firsts[at]]])
        yield Trait(community=community, kind=Trait.Kind.POST, post_id=post, count=int(copies[at]))


def _hashtags(communities: list[Community], talk: Talk, found: Partition) -> Iterator[Trait]:
    [own] = np.nonzero(found.community[talk.author] != NOBODY)
    ids, firsts, text_of_post = np.unique(talk.wording[own], return_index=True, return_inverse=True)
    tagged = Wording.objects.filter(joined_tokens__contains="#")
    columns: dict[str, int] = {}
    pairs = [
        (pk, columns.setdefault(hashtag, len(columns)))
        for pk, tokens in sorted(gathering.fields(tagged, ids.tolist(), "joined_tokens"))
        for hashtag in sorted(hashtags.in_tokens(tokens))
    ]
    if not pairs:
        return
    pks, tags = np.array(pairs).T
    rows = np.asarray(np.searchsorted(ids, pks))
    in_texts = counts(rows, tags, (len(ids), len(columns))).tocsc()
    posted = counts(talk.author[own], text_of_post, (len(talk.names), len(ids)))
    using = (posted @ in_texts).sign()
    inside = (found.membership(len(communities)) @ using).tocsr()
    everywhere, spelled = np.asarray(using.sum(axis=0)).ravel(), list(columns)
    # An account that is only reposted has no post here, so nothing is known of its hashtags.
    posting = np.bincount(found.community[np.unique(talk.author[own])], minlength=len(found.sizes))
    for index, community in enumerate(communities):
        row = inside[index].toarray().ravel()
        telling = hashtags.telling(row, everywhere, posting[index], posting.sum())
        for hashtag, accounts, odds_ratio in telling[:MOST_HASHTAGS]:
            yield Trait(
                community=community,
                kind=Trait.Kind.HASHTAG,
                post_id=int(talk.post[own[firsts[in_texts[:, hashtag].indices.max()]]]),
                text=spelled[hashtag],
                count=accounts,
                odds_ratio=odds_ratio,
            )


def _add_profiles(communities: list[Community], talk: Talk, found: Partition) -> None:
    """From each account's latest post."""
    members = found.membership(len(communities)).tocoo()
    of_post = dict(zip(talk.latest[members.col].tolist(), members.row.tolist(), strict=True))
    atlas, scores = countries.Atlas(), defaultdict(list)
    located: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for pk, metadata in gathering.fields(Post.objects.all(), sorted(of_post), "metadata"):
        location, bot_score = profiles.read(metadata)
        if country := atlas.country(location):
            located[of_post[pk]][country] += 1
        if bot_score is not None:
            scores[of_post[pk]].append(bot_score)
    for index, community in enumerate(communities):
        community.countries = located[index].most_common()
        community.scored = len(scores[index])
        community.bot_score = median(scores[index]) if scores[index] else None
