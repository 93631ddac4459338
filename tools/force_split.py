#!/usr/bin/env python3
"""Prints rows for the tables of designs in src/solver/p3m/force_split.c. It needs NumPy and SciPy.

Each row minimises Hockney and Eastwood's error integral Q for P3M in a volume, for an order of spline and a
cut-off of so many mesh spacings. Q is quadratic in the polynomial P of the force split, so P comes from a
linear solve, inside a simplex search over the weights of the finite differences. Lengths are in mesh
spacings.

The last digits depend on the quadrature. These rows agree with the tables to 0.01 up to 6 spacings, and to
0.013 beyond, where Q hardly changes near its minimum.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

Array = NDArray[np.float64]

# For each order of spline.
CUTOFFS = {4: (2.0, 2.5, 3.0, 3.5, 4.0), 6: (2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 6.0, 7.0, 8.0)}
DEGREE = 4
MODES = 16  # across the positive half of each axis of the Brillouin zone
ALIASES = 2  # each way, on each axis


def mesh_shares(wave_numbers: Array) -> Array:
    """The mesh's share of the force's spectrum at k times the cut-off, for each term of P.

    The first term is 1, and holds the Newtonian force too. The others are the powers of 1 - r^2.
    """
    nodes, weights = np.polynomial.legendre.leggauss(256)
    radius, weights = (nodes + 1) / 2, weights / 2
    samples = np.linspace(0, wave_numbers.max(), 40_000)
    phase = samples[:, None] * radius
    kernel = (np.sinc(phase / np.pi) - np.cos(phase)) / radius * weights
    shares = [kernel @ (radius**3 * (1 - radius**2) ** power) for power in range(DEGREE + 1)]
    shares[0] += 1 - kernel.sum(axis=1)
    return np.stack([np.interp(wave_numbers, samples, share) for share in shares], axis=-1)


def design(order: int, cutoff: float) -> tuple[float, Array, Array]:
    """The root of Q; and the coefficients of P and the differences' weights, without their leading 1."""
    axis = (np.arange(MODES) + 0.5) * np.pi / MODES
    modes = np.array(list(product(axis, repeat=3)))
    aliased = modes[:, None] + 2 * np.pi * np.array(list(product(range(-ALIASES, ALIASES + 1), repeat=3)))
    size = np.linalg.norm(aliased, axis=-1)
    window = np.prod(np.sinc(aliased / (2 * np.pi)), axis=-1) ** (2 * order)
    force = mesh_shares(size * cutoff) / size[..., None]
    wanted = np.einsum("mat,mau->tu", force, force)
    assigned = np.einsum("ma,mat,max->mtx", window / window.sum(axis=1)[:, None] / size, force, aliased)

    def fit(weights: Array) -> tuple[float, Array]:
        difference = sum(weight * np.sin(apart * modes) for apart, weight in enumerate((1, *weights), 1))
        direction = difference / np.linalg.norm(difference, axis=1)[:, None]
        achieved = np.einsum("mtx,mx->mt", assigned, direction)
        quadratic = wanted - achieved.T @ achieved
        polynomial = np.linalg.solve(quadratic[1:, 1:], -quadratic[1:, 0])
        return float(np.log(quadratic[0, 0] + quadratic[0, 1:] @ polynomial)), polynomial

    best = minimize(
        lambda weights: fit(weights)[0], [-0.3, 0.08, -0.01], method="Nelder-Mead", options={"xatol": 1e-7}
    ).x
    log_sum, polynomial = fit(best)
    return float(np.sqrt(np.exp(log_sum) / len(modes))), polynomial, best


if __name__ == "__main__":
    for spline_order, cutoffs in CUTOFFS.items():
        print(f"Order {spline_order}:")
        for spacings in cutoffs:
            error, *rest = design(spline_order, spacings)
            parts = (", ".join(f"{value:.5f}" for value in values) for values in rest)
            print(f"    {{{spacings}, {error:.2e}, " + ", ".join(f"{{{part}}}" for part in parts) + "},")
