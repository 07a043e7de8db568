"""The regions' colours: neighbours differ, and a region keeps its colour from view to view."""

from collections.abc import Sequence

import numpy as np

from generator.arrays import Flags, Floats

PALETTE = (
    "#4a86d9",  # blue
    "#f2994a",  # orange
    "#2fa58d",  # teal
    "#dd5560",  # red
    "#f2cf55",  # yellow
    "#8460c4",  # violet
    "#7ccbea",  # sky
    "#f2a0bd",  # pink
    "#8fc65f",  # lime
    "#a2694a",  # brown
    "#35648f",  # navy
    "#b4a4ee",  # lavender
    "#b0457f",  # plum
    "#8fe0c4",  # mint
)
_GREY, _GREYING = (0xB4, 0xB7, 0xBD), 0.75  # Enough of its colour is left to tell it from a mixed neighbour.

# Linear RGB as seen with full colour vision, and without L, M or S cones (Machado and others, 2009).
_EYES = np.array(
    [
        np.eye(3),
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ]
)
_RGB_TO_CONES = np.array([[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]])
_CONES_TO_OKLAB = np.array([[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]])
# In Oklab, where 0.02 is just noticeable. Most readers have full colour vision, so they get more.
_CLEAR_DIFFERENCE = np.array([0.2, 0.085, 0.085, 0.085])
_GAMMA = 2.2
_REUSE_COST = 0.25  # at most, where a lookalike neighbour costs up to 1


def _likeness() -> Floats:
    """For each pair of colours: 0 if all eyes tell them apart at once, rising to 1 for the same one."""
    linear = (np.array([list(bytes.fromhex(colour[1:])) for colour in PALETTE]) / 255) ** _GAMMA
    seen = np.clip(linear @ _EYES.transpose(0, 2, 1), 0, 1)
    oklab = np.cbrt(seen @ _RGB_TO_CONES.T) @ _CONES_TO_OKLAB.T
    distances = np.linalg.norm(oklab[:, :, None] - oklab[:, None], axis=-1)
    return np.asarray(np.maximum(1 - distances / _CLEAR_DIFFERENCE[:, None, None], 0).max(axis=0))


LIKENESS = _likeness()
_LOOKALIKES = [[(other, like) for other, like in enumerate(row) if like] for row in LIKENESS.tolist()]


def assign_colours(touching: Flags, kept: Sequence[int | None]) -> list[int]:
    """An index into the palette for each region. Those in `kept` stay, unless a neighbour has the same."""
    neighbours: list[list[int]] = [[] for _ in kept]
    for region, other in np.argwhere(touching).tolist():
        neighbours[region].append(other)
    colours = [-1 if colour is None else colour for colour in kept]
    for region, beside in enumerate(neighbours):
        if any(colours[other] == colours[region] for other in beside if other < region):
            colours[region] = -1
    uses = [colours.count(colour) for colour in range(len(PALETTE))]
    for region in sorted(range(len(kept)), key=lambda region: -len(neighbours[region])):
        if colours[region] < 0:
            beside = [colours[other] for other in neighbours[region] if colours[other] >= 0]
            colours[region] = _best_beside(beside, uses)
            uses[colours[region]] += 1
    return colours


def _best_beside(beside: list[int], uses: list[int]) -> int:
    """A colour unlike the neighbours', and one that few regions have."""
    costs = [_REUSE_COST * used / (used + 1) for used in uses]
    for colour in beside:
        costs[colour] += len(beside)
        for lookalike, likeness in _LOOKALIKES[colour]:
            costs[lookalike] += likeness
    return costs.index(min(costs))


def shown_colour(index: int, *, mixed: bool) -> str:
    """A mixed region is nearly grey."""
    own = zip(bytes.fromhex(PALETTE[index][1:]), _GREY, strict=True)
    return "#" + bytes(round(part + mixed * _GREYING * (grey - part)) for part, grey in own).hex()
