"""The map on the Places page: circles over the team's own outlines, or else over the shores."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import orjson
from django.db.models import Count

from annotation.models import Place
from annotation.places import lookup
from annotation.places.entries import POINT
from frontend import coasts
from monitoring.places.counts import Counts, Row

WIDTH, HEIGHT = 560, 600
MARGIN = 44
MOST_CIRCLES, MOST_OUTLINES, MOST_LABELS, ON_A_PHONE = 150, 300, 22, 7
LARGEST, SMALLEST = 24, 3.5  # radii
LETTER, LINE = 7.4, 15  # the room that a label takes
PHONE_GROWTH = 1.35  # of the labels that a phone shows
LEAST_SPAN = 0.25  # degrees
SHADES = 4
KM_A_DEGREE = 111.2

Box = tuple[float, float, float, float]


class Label(NamedTuple):
    x: float
    y: float
    anchor: str
    minor: bool


@dataclass
class Circle:
    row: Row
    x: float
    y: float
    radius: float
    label: Label | None = None

    @property
    def is_area(self) -> bool:
        return self.row.place.level < POINT


class Area(NamedTuple):
    place: Place
    path: str
    posts: int
    shade: int


class Map(NamedTuple):
    circles: list[Circle]
    areas: list[Area]
    land: str
    borders: str
    scale: tuple[int, float]  # a bar: its kilometres and its length
    left_out: int
    size: tuple[int, int] = (WIDTH, HEIGHT)


class _Frame:
    """An equirectangular view of some points, true to scale at its middle."""

    def __init__(self, points: np.ndarray) -> None:
        turned = points[:, 0] % 360
        self.over_the_date_line = np.ptp(turned) < np.ptp(points[:, 0]) - 1
        points = self.continuous(points)
        self.middle = (points.min(axis=0) + points.max(axis=0)) / 2
        shape = np.array([max(math.cos(math.radians(self.middle[1])), 0.1), -1])
        span = np.maximum(np.ptp(points, axis=0) * abs(shape), LEAST_SPAN)
        self.size = np.array([WIDTH, HEIGHT])
        self.zoom = float(((self.size - 2 * MARGIN) / span).min())
        self.scale = shape * self.zoom

    def continuous(self, points: np.ndarray) -> np.ndarray:
        return np.c_[points[:, 0] % 360, points[:, 1]] if self.over_the_date_line else points

    def drawn(self, points: np.ndarray) -> np.ndarray:
        return (points - self.middle) * self.scale + self.size / 2

    def path(self, lines: Iterable[np.ndarray]) -> str:
        """What lies outside is pressed against the frame, which keeps a fill right."""
        parts = []
        for line in lines:
            points = np.clip(self.drawn(line), -4, self.size + 4).round().astype(int)
            points = points[np.r_[True, np.diff(points, axis=0).any(axis=1)]]
            if len(points) > 1:
                steps = " ".join(map(str, np.diff(points, axis=0).ravel().tolist()))
                parts.append(f"M{points[0, 0]} {points[0, 1]}l{steps}")
        return "".join(parts)

    def layer(self, name: coasts.Layer) -> str:
        reach = abs(self.size / 2 / self.scale)
        lines = coasts.within(name, self.middle - reach, self.middle + reach, 3 / self.zoom)
        return self.path(lines)


def draw(counts: Counts) -> Map | None:
    """None if no counted place has a position."""
    rows = counts.rows
    shown = [row for row in rows if row.place.latitude is not None][:MOST_CIRCLES]
    if not shown:
        return None
    points = np.array([(row.place.longitude, row.place.latitude) for row in shown])
    outlines = {each: list(_rings(each)) for each in _outlined(counts)}
    corners = [ring for rings in outlines.values() for ring in rings]
    frame = _Frame(np.concatenate([points, *corners]))
    circles = [
        Circle(row, x, y, round(max(LARGEST * math.sqrt(row.posts / shown[0].posts), SMALLEST), 1))
        for row, (x, y) in zip(
            shown, frame.drawn(frame.continuous(points)).round(1).tolist(), strict=True
        )
    ]
    _label(circles)
    posts = {each: row.posts for each in outlines if (row := counts.every.get(each.code))}
    most = max(posts.values(), default=1)
    areas = [
        Area(
            each, frame.path(map(frame.continuous, rings)), count, math.ceil(SHADES * count / most)
        )
        for each, rings in outlines.items()
        for count in [posts.get(each, 0)]
    ]
    land, borders = ("", "") if areas else (frame.layer("gshhs"), frame.layer("countries"))
    return Map(circles, areas, land, borders, _scale_bar(frame), len(rows) - len(shown))


def _outlined(counts: Counts) -> list[Place]:
    """The level that was asked for, or else the narrowest that is not too many to draw."""
    places = Place.objects.filter(project=counts.gazetteer.pk)
    if counts.gazetteer.from_geonames:
        return []
    places = (lookup.within(counts.within) if counts.within else places).exclude(outline="")
    sizes = places.values_list("level").annotate(Count("pk"))
    levels = [level for level, size in sizes if size <= MOST_OUTLINES]
    level = counts.wanted.level if counts.wanted.level in levels else max(levels, default=None)
    return [] if level is None else list(places.filter(level=level).order_by("pk"))


def _rings(place: Place) -> Iterator[np.ndarray]:
    return (np.array(ring) for polygon in orjson.loads(place.outline) for ring in polygon)


def _label(circles: Sequence[Circle]) -> None:
    """The largest first, each on the first side where it covers no other label."""
    taken: list[Box] = []
    for each in circles:
        x, y, reach = each.x, each.y, each.radius + 3
        minor = len(taken) >= ON_A_PHONE
        growth = 1 if minor else PHONE_GROWTH
        width, height = LETTER * growth * len(each.row.place.name), LINE * growth
        sides = [
            (x + reach, y, "start", x + reach),
            (x - reach, y, "end", x - reach - width),
            (x, y - reach - height / 2, "middle", x - width / 2),
            (x, y + reach + height / 2, "middle", x - width / 2),
        ]
        for at, level, anchor, left in sides if len(taken) < MOST_LABELS else ():
            box = (left, level - height / 2, left + width, level + height / 2)
            if left > 0 and box[2] < WIDTH and not any(_meet(box, other) for other in taken):
                each.label = Label(round(at, 1), round(level, 1), anchor, minor)
                taken.append(box)
                break


def _meet(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _scale_bar(frame: _Frame) -> tuple[int, float]:
    per_km = frame.zoom / KM_A_DEGREE
    round_numbers = (step * 10**power for power in range(5) for step in (1, 2, 5))
    km = max((each for each in round_numbers if each * per_km < WIDTH / 5), default=1)
    return km, round(km * per_km, 1)
