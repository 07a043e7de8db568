"""The regions' colours: neighbours differ, and a region keeps its colour from view to view."""

from collections.abc import Sequence

import numpy as np

from generator.arrays import Flags

PALETTE = ("#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#ee7733", "#009988")


def assign_colours(touching: Flags, kept: Sequence[int | None]) -> list[int]:
    """An index into the palette for each region; those in `kept` stay as they are."""
    colours = np.array([-1 if colour is None else colour for colour in kept])
    for region in np.flatnonzero(colours < 0):
        beside = np.bincount(colours[touching[region] & (colours >= 0)], minlength=len(PALETTE))
        used = np.bincount(colours[colours >= 0], minlength=len(PALETTE))
        colours[region] = np.argmin(beside * len(kept) + used)
    return [int(colour) for colour in colours]
