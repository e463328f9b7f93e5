"""Learns a deck from labelled pictures of one card each."""

from collections import defaultdict
from pathlib import Path

from calibration.labels import Label, read_labels
from calibration.lesson import Lesson
from calibration.specimens import Specimen, specimen
from referee.errors import RefereeError
from referee.video.images import load_image
from referee.vision import search


def learn_labelled(path: Path) -> Lesson:
    labels = read_labels(path)
    colors: dict[str, list[Specimen]] = defaultdict(list)
    shapes: dict[str, list[Specimen]] = defaultdict(list)
    notes = []
    for label in labels:
        if card := _card(label):
            colors[label.color].append(card)
            shapes[label.shape].append(card)
        else:
            notes.append(f"No card with a count of {label.count} was found in {label.image}, so it was left out.")
    lost = {label.color for label in labels} - set(colors) | {label.shape for label in labels} - set(shapes)
    if lost:
        raise RefereeError(
            f"No card that fits its label was found in the pictures that {path} lists for: {', '.join(sorted(lost))}. "
            "Check the counts, and use sharp pictures of one whole card each."
        )
    return Lesson(dict(colors), dict(shapes), notes)


def _card(label: Label) -> Specimen | None:
    """The largest card in the picture that has the label's count."""
    bgr = search.working_copy(load_image(label.image))[0]
    looks = [look for look in search.in_photograph(bgr) if look.count == label.count]
    return specimen(bgr, max(looks, key=lambda look: look.card.card_px), label.image) if looks else None
