"""The hashtags that tell a community from the rest of the network, by odds ratio (3.3.6).

Accounts are counted, and not posts, so that one busy account can't speak for its community.
"""

from typing import NamedTuple

import numpy as np
import regex

from monitoring.communities.network import Integers

FEWEST_ACCOUNTS = 3
Z = 1.96

# One that ends in an ellipsis was cut off with its repost.
_HASHTAG = regex.compile(r"(?<![\w&])#(?=\d*[^\W\d])(\w{1,100}+)(?!\w|\.\.\.$)")


class Telling(NamedTuple):
    hashtag: int
    accounts: int
    odds_ratio: float


def in_tokens(joined_tokens: str) -> set[str]:
    return set(_HASHTAG.findall(joined_tokens))


def telling(inside: Integers, everywhere: Integers, size: int, total: int) -> list[Telling]:
    """Each array has, by hashtag, the accounts that use it: of `size`, and of `total`.

    They are ranked by the low end of the ratio's 95% interval, which must be above 1. The ratio
    itself would put first whatever three accounts of a small community happened to share.
    """
    [used] = np.nonzero(inside >= FEWEST_ACCOUNTS)
    own, others = inside[used], everywhere[used] - inside[used]
    # Half an account in each cell keeps the ratio finite (Haldane and Anscombe).
    cells = np.array([own, size - own, others, total - size - others]) + 0.5
    logs = np.log(cells[0] / cells[1]) - np.log(cells[2] / cells[3])
    lows = logs - Z * np.sqrt((1 / cells).sum(axis=0))
    return [
        Telling(int(used[at]), int(own[at]), float(np.exp(logs[at])))
        for at in np.argsort(-lows, kind="stable")
        if lows[at] > 0 and total > size
    ]
