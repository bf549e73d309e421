"""A GeoJSON geometry as a map needs it: a point, and an outline with few corners."""

from typing import Any

import numpy as np

from annotation.places.entries import Outline

CELLS = 250  # an outline is snapped to a grid with this many across


def read(geometry: Any) -> tuple[tuple[float, float] | None, Outline]:
    """The latitude and longitude, and the outline if it is an area. Raises on a misshapen one."""
    if not geometry or not (geometry.get("coordinates") or geometry.get("geometries")):
        return None, []
    kind, coordinates = geometry["type"], geometry.get("coordinates")
    if kind == "GeometryCollection":
        return max(map(read, geometry["geometries"]), key=lambda each: len(each[1]))
    if kind not in ("Polygon", "MultiPolygon"):
        line = coordinates[0] if kind == "MultiLineString" else coordinates
        points = _points([line] if kind == "Point" else line)
        east, north = points[len(points) // 2].tolist()
        return (north, east), []
    given = [coordinates] if kind == "Polygon" else coordinates
    polygons = [[_points(ring) for ring in polygon] for polygon in given if polygon]
    largest = max((each[0] for each in polygons), key=lambda ring: abs(_crosses(ring).sum()))
    step = max(np.ptp(largest, axis=0).max() / CELLS, 1e-5)
    snapped = ([_snapped(ring, step) for ring in polygon] for polygon in polygons)
    outline = [[ring for ring in each if len(ring) > 3] for each in snapped if len(each[0]) > 3]
    return _centre(largest), outline


def _points(given: Any) -> np.ndarray:
    points = np.array([each[:2] for each in given], float)
    if points.ndim != 2 or points.shape[1] != 2:
        raise TypeError("a position has two numbers")
    if not (np.abs(points) <= (180.001, 90)).all():
        raise OverflowError
    return points


def _crosses(ring: np.ndarray) -> np.ndarray:
    x, y = (ring - ring[0]).T
    return x * np.roll(y, -1) - np.roll(x, -1) * y


def _centre(ring: np.ndarray) -> tuple[float, float]:
    crosses = _crosses(ring)
    middles = (ring + np.roll(ring, -1, axis=0) + ring[0]) / 3
    east, north = (crosses @ middles / crosses.sum() if crosses.sum() else ring[0]).tolist()
    return round(north, 5), round(east, 5)


def _snapped(ring: np.ndarray, step: float) -> list[list[float]]:
    cells = np.round(ring / step)
    kept = ring[np.r_[True, np.diff(cells, axis=0).any(axis=1)]].round(5).tolist()
    return kept if kept[0] == kept[-1] else [*kept, kept[0]]
