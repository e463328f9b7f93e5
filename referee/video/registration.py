"""Finds how one picture of a table lies on another that is turned, mirrored, boxed, cropped, stretched or zoomed.

Matrices are 3 x 3, on pixels whose centres are at whole numbers, as OpenCV's are.
"""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from referee.views import Picture

Size = tuple[int, int]

_COMPARED_PX, _FEATURES_PX = 160, 480
_LEAST_LIKENESS, _LEAST_GAIN = 0.45, 0.2
_BLACK_BAR = 8
_ORIENTATIONS = [np.diag(signs)[order] for order in ([0, 1], [1, 0]) for signs in product((1, -1), repeat=2)]
_LEAST_MATCHES = 10


def size_of(image: Picture) -> Size:
    return image.shape[1], image.shape[0]


def mapped(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def resizing(from_px: Size, to_px: Size) -> np.ndarray:
    return _about_centres(np.diag(np.divide(to_px, from_px)), _centre(from_px), _centre(to_px))


def boxing(from_px: Size, to_px: Size) -> np.ndarray:
    """Fits the whole of one picture in the middle of another."""
    return _about_centres(np.eye(2) * np.divide(to_px, from_px).min(), _centre(from_px), _centre(to_px))


def detail(grey: np.ndarray) -> np.ndarray:
    """The outlines and the grain of a picture, without its light and shade."""
    return cv2.subtract(grey, cv2.blur(grey, (9, 9)), dtype=cv2.CV_32F)


def likeness(a: np.ndarray, b: np.ndarray) -> float:
    """The correlation of two `detail`s."""
    return float(np.vdot(a, b) / (np.sqrt(np.vdot(a, a) * np.vdot(b, b)) + 1e-6))


def register(bgr: np.ndarray, reference: np.ndarray, thorough: bool) -> np.ndarray | None:
    """The matrix from `bgr` to `reference`, if there is one that fits plainly better than leaving it as it is.

    Quarter turns and mirrors are found exactly. Being `thorough` finds any other turn or zoom, and is slow.
    """
    (small, to_small), (target, to_target) = small_grey(bgr, _COMPARED_PX), small_grey(reference, _COMPARED_PX)
    box, target_box = _within_bars(bgr), _within_bars(reference)
    inside = np.zeros_like(small)
    (left, top), (right, bottom) = (cv2.transform(box[None], to_small[:2])[0]).round().astype(int).tolist()
    inside[max(0, top + 5) : bottom - 4, max(0, left + 5) : right - 4] = 1
    wanted = detail(cv2.blur(target, (3, 3)))

    def fit(matrix: np.ndarray) -> float:
        warp = (to_target @ matrix @ np.linalg.inv(to_small))[:2]
        shared = cv2.warpAffine(inside, warp, size_of(target), flags=cv2.INTER_NEAREST) > 0
        laid = detail(cv2.blur(cv2.warpAffine(small, warp, size_of(target), borderMode=cv2.BORDER_REPLICATE), (3, 3)))
        return likeness(laid[shared], wanted[shared]) if shared.mean() > 0.1 else 0.0

    needed = max(_LEAST_LIKENESS, fit(np.eye(3)) + _LEAST_GAIN if bgr.shape == reference.shape else 0)
    whole = _corners(size_of(bgr)), _corners(size_of(reference))
    usual = [*_usual(*whole)]
    if not (np.allclose(box, whole[0]) and np.allclose(target_box, whole[1])):
        usual += _usual(box, target_box)
    score, best = max(((fit(matrix) + 0.02 * is_exact(matrix), matrix) for matrix in usual), key=lambda pair: pair[0])
    if thorough and score < 0.8:
        for matrix in _by_features(bgr, reference):
            if (better := fit(matrix) - 0.05) > score:
                score, best = better, matrix
    return best if score > needed else None


def is_exact(matrix: np.ndarray) -> bool:
    """Whether it only moves whole pixels."""
    return np.allclose(matrix, matrix.round(), 0, 1e-6) and abs(abs(np.linalg.det(matrix)) - 1) < 1e-6


def _usual(box: np.ndarray, target_box: np.ndarray) -> Iterator[np.ndarray]:
    """Each orientation: stretched to fit, fitted by its width or by its height, and at the size that it has."""
    for orientation in _ORIENTATIONS:
        across, down = (target_box[1] - target_box[0]) / np.abs(orientation @ (box[1] - box[0]))
        for scales in dict.fromkeys([(across, down), (across, across), (down, down), (1, 1)]):
            yield _about_centres(np.diag(scales) @ orientation, box.mean(axis=0), target_box.mean(axis=0))


def _by_features(bgr: np.ndarray, reference: np.ndarray) -> Iterator[np.ndarray]:
    (small, to_small), (target, to_target) = small_grey(bgr, _FEATURES_PX), small_grey(reference, _FEATURES_PX)
    sift = cv2.SIFT.create(400, contrastThreshold=0.01)
    target_points, target_features = sift.detectAndCompute(target, None)
    mirror = np.array([(-1, 0, small.shape[1] - 1), (0, 1, 0), (0, 0, 1)])
    for image, to_image in ((small, to_small), (cv2.flip(small, 1), mirror @ to_small)):
        points, features = sift.detectAndCompute(image, None)
        if min(len(points), len(target_points)) < _LEAST_MATCHES:
            return
        pairs = cv2.BFMatcher().knnMatch(features, target_features, 2)
        matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
        if len(matches) >= _LEAST_MATCHES:
            here = np.array([points[match.queryIdx].pt for match in matches])
            there = np.array([target_points[match.trainIdx].pt for match in matches])
            matrix, agree = cv2.estimateAffinePartial2D(here, there, ransacReprojThreshold=2)
            if matrix is not None and agree.sum() >= _LEAST_MATCHES and np.linalg.det(matrix[:, :2]) > 0.01:
                yield np.linalg.inv(to_target) @ np.vstack([matrix, (0, 0, 1)]) @ to_image


def small_grey(bgr: np.ndarray, longest_px: int) -> tuple[np.ndarray, np.ndarray]:
    """A small copy, and the matrix to it."""
    width, height = (max(1, round(side * longest_px / max(size_of(bgr)))) for side in size_of(bgr))
    # Averaging over every pixel of a large picture is slow.
    larger = cv2.resize(bgr, (2 * width, 2 * height)) if bgr.shape[1] > 2 * width else bgr
    small = cv2.resize(cv2.cvtColor(larger, cv2.COLOR_BGR2GRAY), (width, height))
    return small, resizing(size_of(bgr), (width, height))


def _within_bars(bgr: np.ndarray) -> np.ndarray:
    """The top left and bottom right corners of what lies between black bars."""
    columns = np.flatnonzero(np.percentile(bgr[::16, :, 1], 90, axis=0) > _BLACK_BAR)
    rows = np.flatnonzero(np.percentile(bgr[:, ::16, 1], 90, axis=1) > _BLACK_BAR)
    if not (len(columns) and len(rows)):
        return _corners(size_of(bgr))
    return np.array([(columns[0] - 0.5, rows[0] - 0.5), (columns[-1] + 0.5, rows[-1] + 0.5)])


def _corners(size_px: Size) -> np.ndarray:
    return np.array([(0, 0), size_px]) - 0.5


def _centre(size_px: Size) -> np.ndarray:
    return (np.array(size_px) - 1) / 2


def _about_centres(linear: np.ndarray, from_centre: np.ndarray, to_centre: np.ndarray) -> np.ndarray:
    return np.vstack([np.column_stack([linear, to_centre - linear @ from_centre]), (0, 0, 1)])
