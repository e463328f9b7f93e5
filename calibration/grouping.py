"""Sorts inks and shapes into groups, with no labels."""

from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np
import scipy

from referee.vision import inks
from referee.vision.deck import USUAL_KINDS

_INK_DOUBT = (1.7, 3.6)
_SHAPE_DOUBT = (0.1, 0.42)
"""Groups nearer than the first figure are always one, and groups further than the second are always two."""
_USUAL_WORTH = 2.0
CLOSE = 3.0
"""Two inks nearer than this may be taken for each other."""
_ENOUGH_CARDS = 5


def group_inks(inks_bgr: np.ndarray) -> list[list[int]]:
    lab = inks.to_lab(inks_bgr)
    return _groups(inks.distance(lab[:, None], lab[None]), _INK_DOUBT)


def join_unproven(groups: list[list[int]], inks_bgr: np.ndarray, figures: Sequence[Hashable]) -> list[list[int]]:
    """Joins a few cards to a close ink, since one ink under two names would have honest plays called fouls.

    `figures` are each card's count and shape. No card is printed twice, so two groups that share one are two inks.
    """
    labs = inks.to_lab(np.array([np.median(inks_bgr[group], axis=0) for group in groups]))
    for apart, a, b in sorted((inks.distance(labs[a], labs[b]), a, b) for a, b in combinations(range(len(groups)), 2)):
        proven = {figures[index] for index in groups[a]} & {figures[index] for index in groups[b]}
        if apart < CLOSE and not proven and min(len(groups[a]), len(groups[b])) < _ENOUGH_CARDS:
            joined = [sorted(groups[a] + groups[b]), *(group for i, group in enumerate(groups) if i not in (a, b))]
            return join_unproven(sorted(joined, key=len, reverse=True), inks_bgr, figures)
    return groups


def group_shapes(shapes: np.ndarray, further: np.ndarray | float = 0.0) -> list[list[int]]:
    """`shapes` are unit vectors. Each pair may be `further` apart than those show."""
    return _groups(np.maximum(0, 1 - shapes @ shapes.T) + further, _SHAPE_DOUBT)


def _groups(apart: np.ndarray, doubt: tuple[float, float]) -> list[list[int]]:
    """Indices, the largest group first. Within `doubt` the tree is cut at its widest gap, and six breaks a near tie."""
    if len(apart) < 2:
        return [[0]] * len(apart)
    tree = scipy.cluster.hierarchy.linkage(scipy.spatial.distance.squareform(apart, checks=False), "average")
    heights = np.log(np.clip([0, *tree[:, 2], np.inf], *doubt))
    cuts = np.flatnonzero(np.diff(heights) > 0)
    options = [_members(scipy.cluster.hierarchy.cut_tree(tree, len(apart) - cut).ravel()) for cut in cuts]
    usual = [len(without_strays(groups)) == USUAL_KINDS for groups in options]
    return options[int(np.argmax(np.diff(heights)[cuts] * np.where(usual, _USUAL_WORTH, 1)))]


def _members(labels: np.ndarray) -> list[list[int]]:
    return sorted((np.flatnonzero(labels == label).tolist() for label in np.unique(labels)), key=len, reverse=True)


def without_strays(groups: list[list[int]]) -> list[list[int]]:
    """Drops a lone card among fifty. A seventh group is believed only if it is not far smaller than the first six."""
    groups = [group for group in groups if len(group) > sum(map(len, groups)) / 50] or groups
    least = np.median([len(group) for group in groups[:USUAL_KINDS]]) / 3
    return groups[:USUAL_KINDS] + [group for group in groups[USUAL_KINDS:] if len(group) > least]
