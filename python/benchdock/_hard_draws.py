"""The generator of a trial, which favours ties, runs and extremes for some of the judge's seeds.

It rearranges what NumPy has drawn, so each array is one that chance could have given.
"""

from typing import Any

import numpy as np

# The upper half of such a seed, as in benchdock/hard_draws.hpp.
MARK = 0x48617264


def generator_for(seed: int) -> np.random.Generator:
    kind = HardGenerator if seed >> 32 == MARK else np.random.Generator
    return kind(np.random.PCG64(seed))


def _with_few_digits(reals: Any) -> Any:
    """Sums and products of these are exact, so honest code agrees on which of them tie."""
    fractions, exponents = np.frexp(reals)
    rounded = np.ldexp(np.round(fractions * 32) / 32, exponents)
    return np.where((rounded >= reals.min()) & (rounded <= reals.max()), rounded, reals)


class HardGenerator(np.random.Generator):  # type: ignore[misc, unused-ignore]
    def __init__(self, bits: np.random.BitGenerator) -> None:
        super().__init__(bits)
        self._plain = np.random.Generator(bits)

    def integers(  # type: ignore[override, unused-ignore]
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = int, endpoint: bool = False
    ) -> Any:
        drawn = self._plain.integers(low, high, size, dtype, endpoint)
        low, high = (0, low) if high is None else (low, high)
        if np.ndim(low) > 0 or np.ndim(high) > 0:
            return drawn
        return self._harden(drawn, [int(low), int(high) - (not endpoint)])

    def random(self, *args: Any, **options: Any) -> Any:
        return self._harden(self._plain.random(*args, **options))

    def standard_normal(self, *args: Any, **options: Any) -> Any:
        return self._harden(self._plain.standard_normal(*args, **options))

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        drawn = self._plain.uniform(low, high, size)
        return drawn if np.ndim(low) + np.ndim(high) > 0 else self._harden(drawn)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        drawn = self._plain.normal(loc, scale, size)
        return drawn if np.ndim(loc) + np.ndim(scale) > 0 else self._harden(drawn)

    def _harden(self, drawn: Any, ends: list[int] | None = None) -> Any:
        """Fills an array with stretches of a few of its own elements, or of their extremes."""
        plain = self._plain
        if np.ndim(drawn) == 0:
            return type(drawn)(ends[plain.integers(2)]) if ends and plain.integers(2) else drawn
        if drawn.size == 0 or plain.integers(4) == 0:
            return drawn
        pool = drawn.ravel() if ends else _with_few_digits(drawn.ravel())
        extremes = np.array(ends or [pool.min(), pool.max()], pool.dtype)
        choices = np.concatenate([extremes, plain.choice(pool, 4)])
        palette = plain.choice(choices, plain.integers(1, 5))
        stretch = int(pool.size ** plain.random())
        count = -(-pool.size // stretch)
        picks = plain.integers(len(palette), size=count) if plain.integers(2) else np.arange(count)
        hard = palette[np.repeat(picks, stretch)[: pool.size] % len(palette)]
        is_kept = plain.random(pool.size) < plain.choice([0, 0, 0.05, 0.5])
        drawn[...] = np.where(is_kept, pool, hard).reshape(drawn.shape)
        return drawn
