"""Communities as discs on a ring, with arrows for the reposts between them."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from monitoring.models.communities import Community

WIDTH, HEIGHT = 440, 430
RING = 172
LARGEST, SMALLEST = 38, 13  # radii
THICKEST, THINNEST = 13, 1.2
MOST_DISCS, MOST_ARROWS = 10, 14
FEW = 10  # reposts: fewer than this never make the thickest arrow
BEND = 0.16  # of its length: each arrow bends to its right, so the two ways don't overlap

_CENTRE = complex(WIDTH / 2, HEIGHT / 2)


@dataclass
class Disc:
    community: Community
    centre: complex
    radius: float


@dataclass
class Arrow:
    """Points the way that posts travel: from those who wrote them to those who reposted."""

    source: Community
    reposter: Community
    reposts: int
    width: float
    shaft: str
    head: str


@dataclass
class Chart:
    discs: list[Disc]
    arrows: list[Arrow]
    flows: int  # between the discs, whether drawn or not
    rows: list[tuple[Community, Community | None]]  # each, and the other that it reposts most
    box: str = f"0 0 {WIDTH} {HEIGHT}"


def draw(communities: Sequence[Community]) -> Chart:
    """`communities` are in their order, the largest first."""
    discs = list(_placed(_seated(communities[:MOST_DISCS])))
    flows = [
        (reposts, source, reposter)
        for source in discs
        for reposter in discs
        if source is not reposter and (reposts := _flow(source.community, reposter.community))
    ]
    flows.sort(key=lambda each: -each[0])
    arrows = [_arrow(*each, flows[0][0]) for each in flows[:MOST_ARROWS]]
    chief = {reposter.community.number: source.community for _, source, reposter in flows[::-1]}
    rows = [(each, chief.get(each.number)) for each in communities[:MOST_DISCS]]
    return Chart(discs, arrows, len(flows), rows)


def _placed(ring: Sequence[Community]) -> Iterator[Disc]:
    """Clockwise from the top, with equal gaps between their rims: an arrow has to fit there."""
    radii = [max(SMALLEST, LARGEST * math.sqrt(e.accounts / ring[0].accounts)) for e in ring]
    gap, along = (2 * math.pi * RING - 2 * sum(radii)) / max(len(ring), 1), 0.0
    for at, (community, radius) in enumerate(zip(ring, radii, strict=True)):
        along += radii[at - 1] + gap + radius if at else 0
        offset = cmath.rect(RING, along / RING - math.pi / 2) if len(ring) > 1 else 0
        yield Disc(community, _CENTRE + offset, radius)


def _flow(source: Community, reposter: Community) -> int:
    return reposter.flows[source.number - 1]


def _seated(communities: Sequence[Community]) -> list[Community]:
    """Each beside the one that it trades most with, so that few thick arrows cross."""
    ring, waiting = list(communities[:1]), list(communities[1:])
    while waiting:
        seats = [(end, each) for each in waiting for end in (-1, 0)]
        end, each = max(seats, key=lambda s: _flow(ring[s[0]], s[1]) + _flow(s[1], ring[s[0]]))
        ring.insert(len(ring) if end else 0, each)
        waiting.remove(each)
    top = ring.index(communities[0]) if ring else 0
    return ring[top:] + ring[:top]


def _arrow(reposts: int, source: Disc, reposter: Disc, most: int) -> Arrow:
    width = max(THINNEST, THICKEST * reposts / max(most, FEW))
    chord = reposter.centre - source.centre
    bend = source.centre + chord * complex(0.5, BEND)

    def rim(disc: Disc, gap: float) -> complex:
        return disc.centre + cmath.rect(disc.radius + gap, cmath.phase(bend - disc.centre))

    start, tip, base = rim(source, 2), rim(reposter, 3), rim(reposter, 10 + 0.7 * width)
    wing = cmath.rect(3 + 0.7 * width, cmath.phase(tip - base) + math.pi / 2)
    return Arrow(
        source.community,
        reposter.community,
        reposts,
        width,
        shaft=f"M{_points(start)}Q{_points(bend, base)}",
        head=_points(tip, base + wing, base - wing),
    )


def _points(*points: complex) -> str:
    return " ".join(f"{each.real:.1f},{each.imag:.1f}" for each in points)
