"""Sorts inks and shapes into groups, with no labels."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from referee.vision import inks

USUAL_GROUPS = 6
"""Every known edition has six colours and six shapes."""
_INK_DOUBT = (1.7, 3.6)
_SHAPE_DOUBT = (0.1, 0.42)
"""Groups nearer than the first figure are always one, and groups further than the second are always two."""
_USUAL_WORTH = 2.0


def group_inks(inks_bgr: np.ndarray) -> list[list[int]]:
    lab = inks.to_lab(inks_bgr)
    return _groups(inks.distance(lab[:, None], lab[None]), _INK_DOUBT)


def group_shapes(shapes: np.ndarray) -> list[list[int]]:
    """`shapes` are unit vectors."""
    return _groups(np.maximum(0, 1 - shapes @ shapes.T), _SHAPE_DOUBT)


def _groups(apart: np.ndarray, doubt: tuple[float, float]) -> list[list[int]]:
    """Indices, the largest group first. Within `doubt` the tree is cut at its widest gap, and six breaks a near tie."""
    if len(apart) < 2:
        return [[0]] * len(apart)
    tree = linkage(squareform(apart, checks=False), "average")
    heights = np.log(np.clip([0, *tree[:, 2], np.inf], *doubt))
    cuts = np.flatnonzero(np.diff(heights) > 0)
    options = [_members(cut_tree(tree, len(apart) - cut).ravel()) for cut in cuts]
    usual = [len(without_strays(groups)) == USUAL_GROUPS for groups in options]
    return options[int(np.argmax(np.diff(heights)[cuts] * np.where(usual, _USUAL_WORTH, 1)))]


def _members(labels: np.ndarray) -> list[list[int]]:
    return sorted((np.flatnonzero(labels == label).tolist() for label in np.unique(labels)), key=len, reverse=True)


def without_strays(groups: list[list[int]]) -> list[list[int]]:
    """Drops a lone card among fifty. A seventh group is believed only if it is not far smaller than the first six."""
    groups = [group for group in groups if len(group) > sum(map(len, groups)) / 50] or groups
    least = np.median([len(group) for group in groups[:USUAL_GROUPS]]) / 3
    return groups[:USUAL_GROUPS] + [group for group in groups[USUAL_GROUPS:] if len(group) > least]
