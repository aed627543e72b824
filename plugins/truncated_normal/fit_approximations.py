#!/usr/bin/env python3
"""Prints approximations-inl.hpp; pipe it through clang-format. Needs mpmath.

Each function is fitted by a ratio of polynomials, for least relative error at Chebyshev nodes:
linear least squares, weighted by the last round's denominator (Sanathanan and Koerner, 1963).
"""

import importlib
from collections.abc import Callable
from typing import Any

mp = importlib.import_module("mpmath").mp  # It has no type annotations.
mp.dps = 90

# Maps t in (0, 1) to an argument and the function's value there.
Curve = Callable[[Any], tuple[Any, Any]]


def log_curve(t: Any) -> tuple[Any, Any]:
    f = 2 ** (t - mp.mpf(0.5)) - 1
    return f, -mp.log1p(f) / f


def probit_curve(largest: float) -> Curve:
    def curve(t: Any) -> tuple[Any, Any]:
        x = 2 * mp.sqrt((1 + mp.mpf(largest) ** 2 / 4) ** t - 1)
        outside = mp.erfc(x / mp.sqrt(2))
        return -mp.log(outside * (2 - outside)), x / (1 - outside)

    return curve


def hazard_curve(t: Any) -> tuple[Any, Any]:
    z = 4 * t / (1 - t)
    return z, 2 * mp.npdf(z) / mp.erfc(z / mp.sqrt(2)) - z


def tail_curve(largest: float) -> Curve:
    def curve(t: Any) -> tuple[Any, Any]:
        z = 4 * ((1 + mp.mpf(largest) / 4) ** t - 1)
        return z, mp.erfc(z / mp.sqrt(2)) * mp.exp(z * z / 2)

    return curve


def mass_curve(t: Any) -> tuple[Any, Any]:
    square = t / 4
    return square, mp.erf(mp.sqrt(square / 2)) / mp.sqrt(square)


def sample(curve: Curve, count: int) -> list[tuple[Any, Any]]:
    return [curve((1 - mp.cospi((i + mp.mpf(0.5)) / count)) / 2) for i in range(count)]


def evaluate(coefficients: list[Any], x: Any) -> Any:
    return mp.polyval(coefficients[::-1], x)


def fit(curve: Curve, above: int, below: int) -> tuple[list[Any], list[Any]]:
    points = sample(curve, 4 * (above + below))
    denominator = [mp.mpf(1)]
    for _ in range(5):
        rows, values = [], []
        for x, y in points:
            weight = 1 / (y * evaluate(denominator, x))
            rows.append(
                [weight * x**i for i in range(above + 1)]
                + [-weight * y * x**i for i in range(1, below + 1)]
            )
            values.append(weight * y)
        solution = list(mp.qr_solve(mp.matrix(rows), mp.matrix(values))[0])
        numerator, denominator = solution[: above + 1], [mp.mpf(1), *solution[above + 1 :]]
    return numerator, denominator


def statement(curve: Curve, above: int, below: int) -> str:
    numerator, denominator = fit(curve, above, below)
    if min(denominator) <= 0:
        raise SystemExit(f"degrees {above} and {below} may put a pole in the range; try others")
    error = max(
        abs(evaluate(numerator, x) / evaluate(denominator, x) / y - 1)
        for x, y in sample(curve, 500)
    )
    calls = [
        f"polynomial(x, {', '.join(repr(float(c)) for c in part)})"
        for part in (numerator, denominator)
        if len(part) > 1
    ]
    value = calls[0] if below == 0 else f"quotient({', '.join(calls)})"
    return f"// Relative error {float(error):.1e}\nreturn {value};"


def function(name: str, doc: str, double: str, single: str) -> str:
    body = f"if constexpr (sizeof(T) == 4) {{\n{single}\n}} else {{\n{double}\n}}"
    return (
        f"/// {doc}\ntemplate <class T, class V>\nBENCHDOCK_INLINE V {name}(V x) {{\n{body}\n}}\n"
    )


def probit_pieces() -> str:
    """The last piece is for 1 - y^2 just past 1, by rounding, so it continues the one before."""

    def piece(power: int, scale: int = 1) -> tuple[list[Any], Any]:
        def curve(t: Any) -> tuple[Any, Any]:
            y = mp.sqrt(1 - (1 + t) * mp.mpf(2) ** power)
            return (1 + t) / scale - mp.mpf(1.5), mp.sqrt(2) * mp.erfinv(y) / y

        found = fit(curve, 6, 0)[0]
        return found, max(abs(evaluate(found, x) / y - 1) for x, y in sample(curve, 100))

    pieces = [*(piece(power) for power in range(-15, 0)), piece(-1, 2)]
    rows = ", ".join(
        "{" + ", ".join(f"{float(found[i]):.8e}F" for found, _ in pieces) + "}" for i in range(7)
    )
    return (
        "/// z / y as above, for 1 - y^2 = 2^(k - 15) (1.5 + f) with |f| <= 0.5."
        " Element [i][k] is\n"
        f"/// the coefficient of f^i. Relative error {float(max(e for _, e in pieces)):.1e}\n"
        f"inline constexpr float probit_pieces[7][16] = {{{rows}}};"
    )


def main() -> None:
    print("// Approximations used by formulas-inl.hpp. fit_approximations.py generates this file.")
    print("// T is the type of the samples. It decides the precision and the range of each fit.\n")
    for text in (
        function(
            "minus_log1p_over_x",
            "-log(1 + x) / x, for 1 + x within a factor sqrt(2) of 1.",
            statement(log_curve, 6, 6),
            statement(log_curve, 7, 0),
        ),
        function(
            "probit_over_y",
            "z / y, where y = erf(z / sqrt(2)), x = -log(1 - y^2); z <= 8.4 (float) or 33.5.",
            statement(probit_curve(33.5), 17, 17),
            statement(probit_curve(8.4), 6, 5),
        ),
        function(
            "hazard_excess",
            "The normal hazard (the density over the upper tail mass) minus x, for x >= 0.",
            statement(hazard_curve, 9, 10),
            statement(hazard_curve, 5, 6),
        ),
        function(
            "scaled_tail",
            "erfc(x / sqrt(2)) exp(x^2 / 2), for x from 0 to 9 (float) or 36 (double).",
            statement(tail_curve(36), 8, 9),
            statement(tail_curve(9), 4, 5),
        ),
        function(
            "erf_over_z",
            "erf(z / sqrt(2)) / z, where x = z^2, for z up to 1/2.",
            statement(mass_curve, 6, 0),
            statement(mass_curve, 3, 0),
        ),
        probit_pieces(),
    ):
        print(text)


if __name__ == "__main__":
    main()
