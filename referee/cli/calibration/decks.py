"""Runs `referee deck show`, `list`, `rename` and `forget`."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from rich.columns import Columns
from rich.console import Group
from rich.text import Text

from calibration import deck_files, keeping, review
from calibration.sheet import contact_sheet, glyph
from referee.cli.calibration import terminal
from referee.cli.speech import Speaker
from referee.errors import RefereeError
from referee.vision.deck import BUILT_IN, Deck, built_in_path, find_deck
from referee.vision.deck_shelf import learnt_paths

_GLYPH_SIDE = 12


def to_json(deck: Deck, path: Path) -> dict[str, Any]:
    colors = {color: deck.swatch(color) for color in deck.colors}
    return {"name": deck.name, "file": str(path), "colors": colors, "shapes": deck.shapes}


def describe(deck: Deck, speaker: Speaker, remarks: Sequence[str]) -> None:
    if terminal.shows_pictures(speaker):
        swatches = [Group(Text(" " * _GLYPH_SIDE, f"on {deck.swatch(color)}"), Text(color)) for color in deck.colors]
        shapes = [Group(_drawn(deck.outline(shape)), Text(shape)) for shape in deck.shapes]
        for some in (swatches, shapes):
            speaker.console.print(Columns(some, width=_GLYPH_SIDE))
    else:
        speaker.line(f"Colours: {', '.join(deck.colors)}")
        speaker.line(f"Shapes: {', '.join(deck.shapes)}")
    for remark in remarks:
        speaker.line(remark, "yellow")


def _drawn(outline: np.ndarray) -> Text:
    card = Image.alpha_composite(Image.new("RGBA", (_GLYPH_SIDE,) * 2, "white"), glyph(outline, _GLYPH_SIDE))
    return terminal.blocks(np.asarray(card)[..., 2::-1])


def show(options: argparse.Namespace) -> None:
    path, speaker = find_deck(options.deck), Speaker(stderr=options.json)
    deck = Deck.load(path)
    remarks = review.close_pairs(deck)
    if deck.unconfirmed:
        remarks.append(f"Not known for sure to be in this edition: {', '.join(deck.unconfirmed)}.")
    if options.json:
        print(json.dumps(to_json(deck, path) | {"remarks": remarks}), flush=True)
    else:
        speaker.line(deck.name, "bold")
        describe(deck, speaker, remarks)
    if options.picture:
        keeping.save_picture(options.picture, contact_sheet(deck, remarks=remarks))
        terminal.say_saved(speaker, "picture", options.picture, None)


def list_all(options: argparse.Namespace) -> None:
    """A damaged deck is reported, and the others are still listed."""
    paths = {name: built_in_path(name) for name in BUILT_IN} | learnt_paths()
    speaker, width = Speaker(), max(map(len, paths))
    for name, path in paths.items():
        try:
            deck = Deck.load(path)
        except RefereeError as error:
            print(f"referee: {error}", file=sys.stderr)
            continue
        if options.json:
            print(json.dumps(to_json(deck, path) | {"name": name, "built_in": name in BUILT_IN}), flush=True)
        else:
            origin = "built in" if name in BUILT_IN else "learnt"
            speaker.line(f"{name:<{width}}  {origin:<8}  {', '.join(deck.colors)}; {', '.join(deck.shapes)}")


def rename(options: argparse.Namespace) -> None:
    saved, speaker = (
        deck_files.rename(find_deck(options.deck), dict(options.changes), options.merge, options.out),
        Speaker(),
    )
    describe(saved.deck, speaker, ())
    terminal.say_saved(speaker, "deck", saved.path, saved.backup)


def forget(options: argparse.Namespace) -> None:
    kept = deck_files.forget(find_deck(options.deck))
    Speaker().console.print(f"The deck is no longer recognised by itself. Its file is {kept}.", soft_wrap=True)
