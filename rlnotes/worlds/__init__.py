"""The named worlds of the course, as `rl.worlds.stairwell()` and so on.

They are written in `named`, `cards` and `physics`. The other files make worlds of any kind, and their
public names are at the top of the package: `mdp` (with `transitions`, `simulator` and `routes`), `grid`
(with `maps`), and `gym` (with `live`, `spaces`, `trials` and `gym_env`).
"""

from .cards import blackjack
from .named import (
    cliff,
    dyna_maze,
    five_by_five,
    four_by_four,
    gambler,
    maximisation_bias,
    random_walk,
    stairwell,
    tiny_cliff,
    windy,
)
from .physics import cart_pole, mountain_car

__all__ = [
    "blackjack",
    "cart_pole",
    "cliff",
    "dyna_maze",
    "five_by_five",
    "four_by_four",
    "gambler",
    "maximisation_bias",
    "mountain_car",
    "random_walk",
    "stairwell",
    "tiny_cliff",
    "windy",
]
