"""Plots of values, with matplotlib."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from ._errors import InputError
from ._job import Limits, Progress
from ._numbers import Whole
from ._position import Lets, Rule
from ._ranges import AnyRule, as_rule, values

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Past this many heaps, dots would hide each other, and their density is drawn in cells.
_MOST_DOTS, _COLUMNS, _ROWS = 3000, 500, 250


def plot(
    rule: AnyRule,
    to: Whole,
    *,
    ax: Axes | None = None,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> Axes:
    """Draws the values of heaps 0 to `to`, or a map of the values of pairs. It needs the extra `plot`."""
    import numpy as np

    try:
        import matplotlib.pyplot as plt
        from matplotlib.colors import LogNorm
        from matplotlib.ticker import MaxNLocator
    except ImportError as error:
        raise ImportError("a plot needs matplotlib: pip install matplotlib") from error

    game = as_rule(rule, let)
    if isinstance(game, Rule) and len(game.variables) > 2:
        raise InputError("only a rule on heaps or on pairs has a plot")
    found = values(game, to, limits=limits, progress=progress)
    axes = ax or plt.subplots(figsize=(8, 3.6) if found.ndim == 1 else (6, 5), layout="constrained")[1]
    labels = "heap n", "value G(n)"
    if isinstance(game, Rule) and found.ndim == 2:
        axes.figure.colorbar(axes.imshow(found.T, origin="lower", cmap="Blues"), ax=axes, label="value")
        size = min(30, 15_000 / len(found) ** 2 + 1)
        across, up = np.nonzero(found == 0)
        axes.scatter(across, up, s=size, marker="D", color="#c2410c", label="P-positions")
        axes.legend(loc="upper left")
        labels = game.variables[0], game.variables[1]
    elif len(found) <= _MOST_DOTS:
        axes.plot(found, linestyle="none", marker="o", markersize=max(1.5, min(5, 40 / len(found) ** 0.5)))
    else:
        wide, high = -(-len(found) // _COLUMNS), int(found.max()) // _ROWS + 1
        rows = int(found.max()) // high + 1
        columns = [found[first : first + wide] // high for first in range(0, len(found), wide)]
        counts = np.array([np.bincount(column.astype(np.intp), minlength=rows) for column in columns])
        extent = -0.5, wide * len(columns) - 0.5, -0.5, high * rows - 0.5
        image = axes.imshow(
            counts.T,
            origin="lower",
            aspect="auto",
            extent=extent,
            norm=LogNorm(),
            cmap="viridis_r",
            interpolation="none",
        )
        # The rare values are at the very start, where the frame would hide them.
        axes.set_xlim(-0.015 * len(found), 1.015 * len(found))
        axes.figure.colorbar(image, ax=axes, label="heaps in a cell")
    axes.set(xlabel=labels[0], ylabel=labels[1])
    name = str(game) if isinstance(game, Rule) else repr(game)[len("<Game ") : -1]
    axes.set_title(textwrap.shorten(f"Nim-values of {name}", 70, placeholder="…"), parse_math=False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    return axes
