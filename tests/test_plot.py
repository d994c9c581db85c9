"""The plots draw the data they are given, inside the figure, in the style's ink."""

from collections import namedtuple

import gymnasium as gym
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text

import rlnotes as rl

plt.switch_backend("Agg")
WORLD = rl.worlds.stairwell()
BEST = rl.value_iteration(WORLD, gamma=0.99)
UPDATE = rl.td_update(q=-2, reward=-1, next_value=-1.5, alpha=0.5, gamma=0.99)
SERIES = {f"A learner with a long name, {i}": np.arange(60).reshape(3, 20) * i for i in range(3)}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def texts(ax):
    return [text.get_text() for text in ax.texts]


# Matplotlib 3.9 calls names that newer versions of pyparsing warn of.
@pytest.mark.filterwarnings("error", "ignore:.* deprecated(,| -) use '")
@pytest.mark.parametrize(
    "draw",
    [
        lambda: rl.plot.grid(rl.worlds.windy(), numbers=True, title="Wind"),
        lambda: rl.plot.routes(WORLD, dict.fromkeys(SERIES, WORLD.route(BEST.policy))),
        lambda: rl.plot.policy(WORLD, BEST.policy, values=BEST.Q),
        lambda: rl.plot.values(rl.gridworld("S" + "." * 99), np.arange(100)),
        lambda: rl.plot.curves(SERIES, exact={"Exact": 3}, ax=rl.plot.panels("One", "Two")[1]),
        lambda: rl.plot.number_line(
            rl.td_update(q=-15.3125, reward=-1, next_value=-12.125, alpha=0.1, gamma=0.9)
        ),
        lambda: rl.plot.shares({"a": [0.5, 1], "b": [0.5, 0]}, x=[0.1, 0.2]),
        lambda: rl.plot.sweep({"a": {0.1: [1, 2], 1: [3]}, "b": {2: [4, 6]}}, log="x", exact={"Best": 9}),
        lambda: rl.plot.histogram([3, 3, 3], marks={"Yours": 5}),
        lambda: rl.plot.intervals({label: table[0] for label, table in SERIES.items()}),
    ],
)
def test_nothing_is_clipped_or_black_on_a_dark_page(draw):
    with plt.style.context(["dark_background", {"font.size": 12}]):
        figure = draw().figure
        figure.draw_without_rendering()
        box = figure.get_tightbbox()
    assert (box.min >= -0.01).all() and (box.max <= figure.get_size_inches() + 0.01).all()
    assert {to_hex(text.get_color()) for text in figure.findobj(Text) if text.get_text()} == {"#ffffff"}


def test_every_tied_action_has_an_arrow_that_points_its_way():
    ax = rl.plot.policy(rl.gridworld("SG", moves="king"), [[0.4, 0.2, 0, 0, 0, 0.4, 0, 0], [1 / 8] * 8])
    arrows = ax.collections[-1]
    assert ax.yaxis_inverted()
    assert np.sign(np.c_[arrows.U, arrows.V]).tolist() == [[0, -1], [1, 1]]


def test_values_are_printed_with_minus_infinity_and_no_minus_zero():
    Q = np.array([[-np.inf] * 4, [-0.01, -5, -5, -5], [-2.26] * 4, [0] * 4])
    assert texts(rl.plot.values(rl.gridworld("S..G"), Q)) == ["S", "G", "−∞", "0.0", "−2.3"]


def test_a_large_grid_has_no_artist_for_each_cell():
    world = rl.gridworld(["S" + "C" * 99] + ["." * 100] * 99)
    ax = rl.plot.policy(world, np.zeros(10_000), values=np.arange(10_000))
    assert len(ax.get_children()) < 30


def test_overlapping_routes_stay_apart_and_in_their_cells():
    ax = rl.plot.routes(WORLD, {"a": [24, 16, 17], "b": [24, 16, 17]}, shares={"b": 0.839})
    (a, b), labels = ax.get_legend_handles_labels()
    assert labels == ["a", "b (84%)"]
    assert a.get_xydata().round().tolist() == b.get_xydata().round().tolist() == [[0, 3], [0, 2], [1, 2]]
    assert (a.get_xydata() != b.get_xydata()).all() and a.get_linestyle() != b.get_linestyle()


def test_curves_smooth_over_earlier_episodes_only():
    assert rl.plot.curves([2, 4, 9, 1], smooth=2).lines[0].get_xydata().tolist() == [
        [1, 2],
        [2, 3],
        [3, 6.5],
        [4, 5],
    ]


def test_bands():
    table = np.arange(41.0)[:, None] * [1, 1]
    summary = rl.summarise(table[:, 0])
    for band, ends in ("interval", (summary.low, summary.high)), ("spread", (1, 39)):
        y = rl.plot.curves(table, band=band).collections[0].get_paths()[0].vertices[:, 1]
        assert (y.min(), y.max()) == pytest.approx(ends)


def test_long_curves_are_thinned_but_keep_their_peaks():
    run = np.zeros(100_000)
    run[54_321] = -100
    points = rl.plot.curves(run).lines[0].get_xydata().tolist()
    assert len(points) < 700 and [54_322, -100] in points and points[-1][0] == 100_000


def test_number_line():
    assert {"old −2", "new −2.2425", "target −2.485"} <= set(texts(rl.plot.number_line(UPDATE)))


def test_shares_stack():
    bars = rl.plot.shares({"a": [0.25], "b": [0.5]}, x=["only"]).patches
    assert [(bar.get_y(), bar.get_height()) for bar in bars] == [(0, 0.25), (0.25, 0.5)]


def test_histogram_shades_the_middle():
    span = rl.plot.histogram(np.arange(101), cover=0.9).patches[0]
    assert (span.get_x(), span.get_width()) == pytest.approx((5, 90))


@pytest.mark.parametrize("values", [[0.3, 0.1 + 0.2], [1e17, 1e17 + 16], [0, 0], [-1e20, -1e20]])
def test_histogram_of_values_that_differ_only_by_rounding(values):
    x, y = rl.plot.histogram(values * 25).patches[-1].get_xy().T
    assert y.max() == 50 and x.min() < values[0] < x.max()


def test_a_summary_stands_for_its_values():
    summary = rl.summarise([1, 2, 6])
    assert rl.plot.intervals({"a": summary}).lines[0].get_xdata() == pytest.approx(
        [summary.low, summary.high]
    )
    assert rl.plot.curves(rl.summarise([[1, 2], [3, 6]])).lines[0].get_ydata().tolist() == [2, 4]


def test_a_sweep_sorts_its_settings_and_shows_each_interval():
    summary = rl.summarise([1, 2, 6])
    ax = rl.plot.sweep({"a": {0.5: summary, 0.1: [7, 9]}}, log="x")
    assert ax.lines[0].get_xydata().tolist() == [[0.1, 8], [0.5, 3]]
    assert ax.collections[0].get_segments()[1][:, 1] == pytest.approx([summary.low, summary.high])
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "linear")


def test_curves_on_logarithmic_axes():
    ax = rl.plot.curves([1, 0.1, 0.01], log="xy")
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")


def test_a_converted_lakes_arrows_follow_its_own_actions():
    lake = rl.from_gymnasium(gym.make("FrozenLake-v1", desc=["SF", "FG"]))
    arrows = rl.plot.policy(lake, [0, 1, 2, 0]).collections[-1]  # left, down, right
    assert np.sign(np.c_[arrows.U, arrows.V]).tolist() == [[-1, 0], [0, 1], [1, 0]]


def test_a_legend_in_a_subfigure():
    ax = plt.figure().subfigures(1, 2)[0].add_subplot()
    assert rl.plot.curves({"a": [1, 2]}, ax=ax).get_legend().get_texts()[0].get_text() == "a"


def test_intervals():
    interval, mean = rl.plot.intervals({"a": [1, 2, 6]}).lines
    assert [*mean.get_xdata(), *interval.get_xdata()] == pytest.approx(rl.summarise([1, 2, 6])[:3])


@pytest.mark.parametrize(
    ("draw", "error", "message"),
    [
        (lambda: rl.plot.grid(rl.worlds.gambler()), TypeError, "world must be a grid"),
        (lambda: rl.plot.grid(WORLD, ax=3), TypeError, "ax must be"),
        (lambda: rl.plot.routes(WORLD, [0, 32]), ValueError, "0 to 31"),
        (lambda: rl.plot.routes(WORLD, {"a": [0]}, shares={"b": 1}), ValueError, "shares"),
        (lambda: rl.plot.policy(WORLD, BEST.Q), ValueError, "rl.greedy"),
        (lambda: rl.plot.values(WORLD, [1, 2]), ValueError, "values must have shape"),
        (lambda: rl.plot.curves({}), ValueError, "series is empty"),
        (lambda: rl.plot.curves([1, 2], x=[1]), ValueError, "x has 1"),
        (lambda: rl.plot.curves([1, 2], smooth=0), ValueError, "smooth"),
        (lambda: rl.plot.curves([1, 2], band="sd"), ValueError, "band"),
        (lambda: rl.plot.curves([1, 2], band=True), TypeError, "band"),
        (lambda: rl.plot.curves(rl.Run([[0]], [1], [1])), TypeError, "pass its .Q or .returns"),
        (lambda: rl.plot.curves([1, 2], exact=3), TypeError, "exact"),
        (lambda: rl.plot.curves([1, -2], log="y"), ValueError, "every y above 0, but one is -2"),
        (lambda: rl.plot.sweep({"a": {0: [1]}}, log="x"), ValueError, "every x above 0"),
        (lambda: rl.plot.sweep({0.1: [1, 2]}), TypeError, "for each label"),
        (lambda: rl.plot.histogram([1, -np.inf]), ValueError, "infinite"),
        (lambda: rl.plot.shares({"a": [84]}, x=[1]), ValueError, "shares"),
        (lambda: rl.plot.number_line(3), TypeError, "td_update"),
        (lambda: rl.plot.panels(1, 2), TypeError, "title"),
    ],
)
def test_bad_input_is_refused_before_a_figure_is_made(draw, error, message):
    with pytest.raises(error, match=message):
        draw()
    assert not plt.get_fignums()


def test_any_field_of_an_experiment_can_be_drawn():
    Fit = namedtuple("Fit", "losses weight")
    runs = rl.experiment(lambda world, seed: Fit(np.array([4.0, 2.0]) + seed, seed), WORLD, seeds=3)
    assert rl.plot.curves(runs.losses).lines[0].get_ydata().tolist() == [5, 3]
    with pytest.raises(TypeError, match=r"pass its \.losses or \.weight"):
        rl.plot.curves(runs)


@pytest.mark.parametrize("slippery", [False, True])
@pytest.mark.parametrize("size", ["4x4", "8x8"])
def test_frozen_lake_s_policy_is_refused_on_a_gridworld_of_its_map(size, slippery):
    lake = rl.from_gymnasium(gym.make("FrozenLake-v1", map_name=size, is_slippery=slippery))
    twin, theirs = rl.gridworld(lake.text, slip=2 / 3 * slippery), rl.value_iteration(lake, gamma=0.99).policy
    with pytest.raises(ValueError, match="FrozenLake's left, down"):
        rl.plot.policy(twin, theirs)
    for world, policy in (lake, theirs), (twin, theirs[:, ::-1]), (twin, rl.greedy(0 * theirs)):
        assert len(rl.plot.policy(world, policy).collections[-1].U)


def test_a_learned_lake_policy_is_refused_with_its_values_and_doubted_without():
    lake = rl.from_gymnasium(gym.make("FrozenLake-v1", is_slippery=False))
    twin, Q = rl.gridworld(lake.text), rl.value_iteration(lake, gamma=0.9).Q.copy()
    Q[[1, 2, 3, 6]] = 0  # never visited, so argmax picks a poor action
    with pytest.raises(ValueError, match="FrozenLake's left, down"):
        rl.plot.policy(twin, Q.argmax(axis=1), values=Q)
    with pytest.warns(UserWarning, match="if it is FrozenLake's"):
        rl.plot.policy(twin, Q.argmax(axis=1))


def test_a_grids_own_policy_is_drawn_though_by_luck_it_would_arrive_if_reversed():
    world = rl.gridworld(["SFFF", "FHFH", "FFFH", "HFFG"])  # at these rewards, it is best to jump in a hole
    policy = [1, 2, 2, 2, 1, 0, 1, 0, 2, 1, 3, 0, 0, 2, 2, 0]  # as learned there
    with pytest.warns(UserWarning, match="if it is FrozenLake's"):
        assert len(rl.plot.policy(world, policy).collections[-1].U) == 11


def test_a_lakes_picture_names_the_order_of_its_actions():
    lake = rl.from_gymnasium(gym.make("FrozenLake-v1"))
    for world, caption in [
        (lake, "Actions 0–3: ← ↓ → ↑\nFrozenLake's order"),
        (rl.gridworld(lake.text), "Actions 0–3: ↑ → ↓ ←\nnot FrozenLake's order"),
        (rl.gridworld("SG\n.."), ""),
        (WORLD, ""),
    ]:
        assert rl.plot.policy(world, [0] * world.n_states).get_xlabel() == caption


@pytest.mark.parametrize("ends", [(47, 752), (15, 800), (0.2, 1.5)])
def test_the_labels_of_a_short_logarithmic_axis_stand_apart(ends):
    ax = rl.plot.sweep({"a": dict.fromkeys(ends, (1, 2))}, log="x")
    ax.figure.draw_without_rendering()
    labels = [x for x in ax.get_xticklabels(which="both") if ends[0] <= x.get_position()[0] <= ends[1]]
    boxes = [label.get_window_extent() for label in labels if label.get_text()]
    assert len(boxes) >= 2 and all(box.count_overlaps(boxes) == 1 for box in boxes)
