"""What analysts call communities, and which community has each name after the next analysis.

A name is tied to *anchors*: the ids of some reposts within its community. So it follows
those accounts, without holding their names.
"""

from collections.abc import Sequence

import numpy as np
from django.db import transaction

from annotation.models import Project
from jobs.problem import Problem
from monitoring.communities.gathering import Talk
from monitoring.communities.network import NOBODY, Integers, Partition
from monitoring.models.communities import LONGEST_NAME, Community, CommunityName

ANCHORS = 200
QUORUM = 5
MOST_GROWTH = 3  # a community that is swallowed by one so much larger does not give it its name


@transaction.atomic
def give(community: Community, name: str) -> None:
    """In place of any that it has. An empty name only takes those away."""
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME or any(each < " " for each in name):
        raise Problem(f"A community’s name is text of up to {LONGEST_NAME} characters.")
    project = community.network_id
    community.names.all().delete()
    if name:
        CommunityName.objects.filter(project=project, community=None, text=name).delete()
        community.names.create(
            project_id=project, text=name, anchors=community.anchors, reposted=community.reposted
        )


def anchor(communities: Sequence[Community], talk: Talk, found: Partition) -> None:
    reposted, within = _of_posts(talk, found)
    for index, community in enumerate(communities):
        own = talk.post[within == index]
        spread = np.linspace(0, len(own) - 1, min(len(own), ANCHORS)).round().astype(int)
        community.anchors = tuple(own[spread].tolist())
        community.reposted = int(np.sum(reposted == index))


def carry_over(
    project: Project, communities: Sequence[Community], talk: Talk, found: Partition
) -> None:
    """Each name goes to the community with most of its anchors. If none has, the name waits."""
    reposted, within = _of_posts(talk, found)
    for name in CommunityName.objects.filter(project=project):
        cast = within[np.isin(talk.post, name.anchors)]
        votes = np.bincount(cast[cast != NOBODY], minlength=1)
        index, quorum = int(votes.argmax()), min(QUORUM, len(name.anchors) / 2)
        if 2 * votes[index] <= votes.sum() or votes[index] < quorum or index >= len(communities):
            continue
        # Only the posts of that time are counted, as any community grows with its event.
        then = np.sum((reposted == index) & (talk.post <= max(name.anchors)))
        if then <= MOST_GROWTH * name.reposted:
            name.community = heir = communities[index]
            if heir.reposted > max(then, name.reposted):  # old anchors would go with old posts
                name.anchors, name.reposted = heir.anchors, heir.reposted
            name.save()


def _of_posts(talk: Talk, found: Partition) -> tuple[Integers, Integers]:
    """For each post: the community that it reposts, and that again if it is its author's own."""
    reposted = np.where(talk.reposted == NOBODY, NOBODY, found.community[talk.reposted])
    return reposted, np.where(reposted == found.community[talk.author], reposted, NOBODY)
