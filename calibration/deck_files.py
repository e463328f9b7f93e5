"""Saves, renames and forgets learnt decks, each with its contact sheet."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from calibration import keeping, names, review
from calibration.lesson import Lesson
from calibration.sheet import contact_sheet
from referee.errors import RefereeError
from referee.messages import _
from referee.vision import deck_shelf, inks
from referee.vision.deck import BUILT_IN, FORMAT_VERSION, Deck, built_in_path, decks_folder

_SAME_SHAPE = 0.65


@dataclass(frozen=True)
class Saved:
    """`backup` is where the deck that was at `path` is now kept."""

    deck: Deck
    path: Path
    backup: Path | None
    remarks: list[str]


def sheet_beside(path: Path) -> Path:
    return path.with_name(f"{path.stem}.sheet.png")


def check_writable(path: Path, sheet: Path | None = None) -> None:
    """Call it before the slow work of learning."""
    keeping.check_replaceable(path, "deck", FORMAT_VERSION)
    keeping.check_picture_path(sheet or sheet_beside(path), beside=path)


def save_lesson(lesson: Lesson, path: Path, sheet: Path | None = None) -> Saved:
    deck = lesson.deck(path.stem)
    remarks = [*lesson.notes, *review.missing(lesson), *review.close_pairs(deck)]
    backup = keeping.save(path, deck.save)
    keeping.save_picture(sheet or sheet_beside(path), contact_sheet(deck, lesson, remarks))
    deck_shelf.shelve(path)
    for other in deck_shelf.remembered():  # Or its words would compete with the names that are about to be chosen.
        if other.resolve() != path.resolve() and _same_edition(other, deck):
            keeping.put_aside(other)
    return Saved(deck, path, backup, remarks)


def _same_edition(path: Path, taught: Deck) -> bool:
    try:
        deck = Deck.load(path)
    except RefereeError:
        return False
    labs = inks.to_lab(np.concatenate(list(taught.inks.values())))
    apart = [inks.distance(inks.to_lab(samples[0])[0], labs).min() for samples in deck.inks.values()]
    likeness = (deck.drawings[0] @ taught.drawings[0].T).max(axis=1)
    return bool(max(apart) < inks.MAYBE_ONE and np.percentile(likeness, 20) > _SAME_SHAPE)


def rename(path: Path, changes: Mapping[str, str], join: bool = False, out: Path | None = None) -> Saved:
    """Renames colours and shapes, in place or in a copy at `out`.

    A sheet beside the result is drawn again from the deck's own samples, and the one with the photographs is kept.
    """
    deck, out = names.renamed(Deck.load(path), changes, join), out or path
    if out.resolve() in [built_in_path(name).resolve() for name in BUILT_IN]:
        raise RefereeError(f"The deck {deck.name} is built in. Add --out FILE to save a copy with your names.")
    keeping.check_replaceable(out, "deck", FORMAT_VERSION)
    backup, remarks = keeping.save(out, deck.save), review.close_pairs(deck)
    if backup and keeping.is_our_picture(sheet := sheet_beside(out)):
        keeping.back_up(sheet)
        keeping.save_picture(sheet, contact_sheet(deck, remarks=remarks))
    return Saved(deck, out, backup, remarks)


def check_name_free(out: Path, path: Path) -> None:
    """Whether the deck at `path` may move to `out`."""
    if out != path and os.path.exists(out):
        raise RefereeError(_("There is a deck called “{name}” already. Choose another name.", name=out.stem))


def retitle(path: Path, name: str) -> Path:
    """Keeps a deck under another name, and returns where it now is."""
    out = deck_shelf.path_for(name)
    if out == path:
        return path
    check_name_free(out, path)
    check_writable(out)
    deck = replace(Deck.load(path), name=name)
    deck.save(out)
    keeping.save_picture(sheet_beside(out), contact_sheet(deck, remarks=review.close_pairs(deck)))
    forget(path)
    return out


def forget(path: Path) -> Path:
    """Stops a deck being recognised, and returns where it can still be found."""
    if path.resolve() not in [learnt.resolve() for learnt in deck_shelf.learnt_paths().values()]:
        raise RefereeError(f"{path} is not a deck that was learnt here. `referee deck list` shows those that were.")
    if path.resolve().parent != decks_folder().resolve():
        deck_shelf.unshelve(path)
        return path
    if keeping.is_our_picture(sheet := sheet_beside(path)):
        keeping.put_aside(sheet)
    return keeping.put_aside(path)
