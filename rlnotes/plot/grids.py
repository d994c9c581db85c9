"""Pictures drawn on a grid's map."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba

from .._engine import arguments
from ..worlds.grid import EMPTY, Grid
from ..worlds.routes import likeliest_actions
from .common import (
    WIDTH,
    axes_for,
    bounds,
    finite_array,
    ink,
    labelled,
    legend,
    line_style,
    named_numbers,
    room,
)
from .lakes import check_order, order_of_actions

FILLS = {"#": "#808080cc", "C": "#e5484d59", "H": "#e5484d59", "G": "#30a46c73"}  # translucent, for any page


def grid(world: Grid, *, numbers: bool = False, title: str | None = None, ax: Axes | None = None) -> Axes:
    """A grid's map, with its wind under the columns. With `numbers`, each cell shows its state."""
    states = np.arange(_grid(world).n_states)
    ax = _map(world, title, ax, busy=arguments.flag("numbers", numbers))
    if numbers and not _write(ax, world, states, states, 0, 0.15):
        raise ValueError("numbers do not fit in cells this small; pass a larger ax")
    return ax


def routes(
    world: Grid, routes: Any, *, shares: Any = None, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """Routes on the map, side by side where they overlap. Each ends in an arrowhead.

    Args:
        world: The grid.
        routes: A `Route` or a list of states, or a dict of them by label.
        shares: For any of the labels, a share from 0 to 1 to show in the legend.
        title: The heading.
        ax: Where to draw.
    """
    paths, size = {}, _grid(world).n_states
    for label, route in labelled("routes", routes).items():
        states = finite_array("each route", getattr(route, "states", route), 1)
        if not np.isin(states, np.arange(size)).all():
            raise ValueError(f"each route must be made of this world's states, 0 to {size - 1}")
        paths[label] = np.divmod(states, world.shape[1])
    notes = {
        label: f" ({arguments.fraction('shares', p):.0%})" for label, p in named_numbers("shares", shares)
    }
    if stray := notes.keys() - paths.keys():
        raise ValueError(f"shares has the label {stray.pop()!r}, which routes does not")
    ax = _map(world, title, ax, busy=True)
    for i, (label, (row, column)) in enumerate(paths.items()):
        shift = (i - (len(paths) - 1) / 2) * min(0.2, 0.6 / len(paths))
        x, y = column + shift, row + shift
        ax.plot(x, y, label=label + notes.get(label, ""), markevery=[0], linewidth=2.2, **line_style(i, True))
        if len(x) > 1 and (x[-1], y[-1]) != (x[-2], y[-2]):
            angle = np.degrees(np.arctan2(x[-2] - x[-1], y[-2] - y[-1]))
            ax.plot(x[-1], y[-1], color=f"C{i}", marker=(3, 0, angle), markersize=11)
        else:  # it ends by staying where it is
            ax.plot(x[-1], y[-1], color=f"C{i}", marker="X", markersize=9)
    return legend(ax)


def values(
    world: Grid,
    values: Any,
    *,
    digits: int = 1,
    limits: tuple[float, float] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each cell shaded by its value, which is printed if it fits and otherwise read from a colour bar.

    Args:
        world: The grid.
        values: `V`, or `Q`, of which each state's best is shown.
        digits: How many decimals to print.
        limits: The values of the faintest and the strongest shade, to compare several pictures.
        title: The heading.
        ax: Where to draw.
    """
    return _shaded(world, _state_values(world, values), digits, limits, title, ax, drop=0.05)[0]


def policy(
    world: Grid,
    policy: Any,
    *,
    values: Any = None,
    digits: int = 1,
    limits: tuple[float, float] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """An arrow for each cell's likeliest action, or one for each if several tie.

    FrozenLake and `gridworld` number their actions differently, so a lake's picture says which it assumed.

    Args:
        world: The grid.
        policy: Action probabilities, such as `rl.greedy(Q)`, or one action for each state.
        values: `V` or `Q`, to show under the arrows as `rl.plot.values` does.
        digits: How many decimals to print.
        limits: The values of the faintest and the strongest shade.
        title: The heading.
        ax: Where to draw.
    """
    table = arguments.policy_table(policy, _grid(world).offered)
    V = None if values is None else _state_values(world, values)
    check_order(world, table, V)
    likeliest = likeliest_actions(table)
    if V is None:
        ax, printed = _map(world, title, ax, busy=True), False
    else:
        ax, printed = _shaded(world, V, digits, limits, title, ax, drop=0.32)
    if caption := order_of_actions(world):
        ax.set_xlabel(caption)
    state, action = np.nonzero(likeliest & ~np.isin(world.cells, EMPTY).reshape(-1, 1))
    row, column = np.divmod(state, world.shape[1])
    way = world.directions[action]
    way = way / np.hypot(*way.T)[:, None] * (0.3 if printed else 0.4)
    # Tied arrows fan out from one point. A lone arrow is longer, and centred on it.
    alone = likeliest.sum(axis=1)[state, None] == 1
    y, x = (np.c_[row - 0.16 * printed, column] - 0.7 * alone * way).T
    down, right = (way * (1 + 0.4 * alone)).T
    shape: dict[str, Any] = {"width": 0.035, "headwidth": 4.2, "headlength": 3.6, "headaxislength": 3.3}
    shape |= {"units": "x", "angles": "xy", "scale_units": "xy", "scale": 1, "color": ink()}
    ax.quiver(x, y, right, down, rasterized=len(x) > 2000, **shape)
    return ax


def _map(world: Grid, title: str | None, ax: Axes | None, busy: bool) -> Axes:
    """Cells, lines, letters and wind. On a busy map, letters move to a corner of their cell."""
    height, width = world.shape
    side = min((WIDTH - 0.1) / width, 4.6 / height, 0.8)
    ax = axes_for(ax, title, max(side * height, 0.8) + 0.15 + 0.5 * world.wind.any(), xticks=[], yticks=[])
    fills = np.zeros((height, width, 4), np.float32)
    for letter, colour in FILLS.items():
        fills[world.cells == letter] = to_rgba(colour)
    ax.imshow(fills, interpolation="nearest")
    ax.set_anchor("S")  # spare height goes above the map, where it cannot push the legend out
    ax.spines[:].set(visible=True, color=ink(0.5))
    if (cell := _cell_size(ax, world)) < 10:
        ax.plot(
            *np.nonzero(world.cells == "S")[::-1], "o", *np.nonzero(world.cells == "G")[::-1], "*", c=ink()
        )
        return ax
    ax.hlines(np.arange(1, height) - 0.5, -0.5, width - 0.5, color=ink(0.25), linewidth=0.6)
    ax.vlines(np.arange(1, width) - 0.5, -0.5, height - 0.5, color=ink(0.25), linewidth=0.6)
    for row, column in np.argwhere(~np.isin(world.cells, [".", "F", "#"])):
        shift, size = (0.33, min(11, cell * 0.3)) if busy else (0, min(15, cell * 0.55))
        letter = world.cells[row, column]
        ax.text(
            column - shift, row - shift, letter, size=size, weight="bold", ha="center", va="center_baseline"
        )
    if world.wind.any():
        ax.set_xticks(range(width), map(str, world.wind))
        ax.set_xlabel("Upward wind")
        ax.tick_params(length=0)
    return ax


def _state_values(world: Grid, values: Any) -> np.ndarray:
    V, shapes = arguments.numbers("values", values), ((_grid(world).n_states,), world.offered.shape)
    if V.shape not in shapes:
        raise ValueError(f"values must have shape {shapes[0]} (V) or {shapes[1]} (Q), not {V.shape}")
    return V.reshape(len(V), -1).max(axis=1)


def _shaded(
    world: Grid, V: np.ndarray, digits: int, limits: Any, title: str | None, ax: Axes | None, drop: float
) -> tuple[Axes, bool]:
    """A map shaded by value, and whether the numbers could be printed."""
    digits, stood = arguments.whole("digits", digits, most=15), ~np.isin(world.cells, EMPTY).ravel()
    finite = V[stood & np.isfinite(V)]
    low, high = bounds("limits", limits) or ((finite.min(), finite.max()) if finite.size else (0, 0))
    ax = _map(world, title, ax, busy=True)
    shades = LinearSegmentedColormap.from_list("values", [to_rgba("C0", 0.04), to_rgba("C0", 0.55)])
    picture = np.where(stood, V.clip(low, high), np.nan).reshape(world.shape)
    image = ax.imshow(
        picture, shades, vmin=low, vmax=high if high > low else low + 1, interpolation="nearest"
    )
    if not (printed := _write(ax, world, stood.nonzero()[0], V[stood], digits, drop)):
        ax.figure.colorbar(image, cax=ax.inset_axes((1.02, 0, 0.03, 1)), label="Value")
    return ax, printed


def _write(ax: Axes, world: Grid, states: np.ndarray, numbers: np.ndarray, digits: int, drop: float) -> bool:
    """Print a number in each of these cells, unless they would be too small to read."""
    if (cell := _cell_size(ax, world)) < 18:
        return False
    texts = [f"{number:z.{digits}f}".replace("-", "−").replace("inf", "∞") for number in numbers]
    size = min(plt.rcParams["font.size"], cell * 0.4, cell * 1.5 / max(map(len, texts)))
    for state, text in zip(states, texts, strict=True) if size >= 7.5 else ():
        row, column = world.cell(state)
        ax.text(column, row + drop, text, size=size, ha="center", va="center_baseline", in_layout=False)
    return size >= 7.5


def _cell_size(ax: Axes, world: Grid) -> float:
    """The side of a cell, in points."""
    return min(room(ax)[::-1] / world.shape)


def _grid(world: Any) -> Grid:
    if not isinstance(world, Grid):
        raise TypeError(f"world must be a grid, such as rl.gridworld makes, not {type(world).__name__}")
    return world
