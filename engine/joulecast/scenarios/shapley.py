"""Shapley values as a weighted sum over coalitions of causes."""

from itertools import product
from math import factorial

import numpy as np

from joulecast.data.series import Flags, Floats

MOST_EXACT = 8
SAMPLED_ORDERS = 32


def shapley_design(count: int) -> tuple[Flags, Floats]:
    """Coalitions (coalition, cause), and the weights (cause, coalition) that turn their values into shares.

    The first coalition is empty and the last is full. The shares add up to the difference between the two,
    also when orders are sampled, because each order's steps do.
    """
    if count <= MOST_EXACT:
        members = np.array(list(product([False, True], repeat=count)), dtype=bool).reshape(2**count, count)
        by_size = np.array(
            [factorial(k) * factorial(count - k - 1) / factorial(count) for k in range(count)] + [0]
        )
        sizes = members.sum(axis=1)
        return members, np.where(members.T, by_size[sizes - 1], -by_size[sizes])
    random = np.random.default_rng(count)
    orders = [random.permutation(count) for _ in range(SAMPLED_ORDERS // 2)]
    # Each order goes with its reverse, which is exact for pairwise interactions.
    orders += [order[::-1] for order in orders]
    steps = np.array([[np.isin(np.arange(count), order[:k]) for k in range(count + 1)] for order in orders])
    members, place = np.unique(steps.reshape(-1, count), axis=0, return_inverse=True)
    place = place.reshape(len(orders), count + 1)
    weights = np.zeros((count, len(members)))
    np.add.at(weights, (np.array(orders), place[:, 1:]), 1 / len(orders))
    np.add.at(weights, (np.array(orders), place[:, :-1]), -1 / len(orders))
    return members, weights
