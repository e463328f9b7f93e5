"""`referee read`: names the top card of every face-up pile in pictures."""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from referee.cli.options import Commands, add_json, add_reading, reader_from
from referee.cli.speech import Speaker
from referee.errors import RefereeError

if TYPE_CHECKING:
    from referee.vision.deck import Deck
    from referee.vision.reader import Reading


def register(commands: Commands) -> None:
    parser = commands.add_parser("read", help="name the top card of every face-up pile in a picture")
    parser.add_argument("images", metavar="IMAGE", nargs="+", help="JPEG, PNG, WebP or HEIC")
    add_reading(parser)
    add_json(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    """A picture that cannot be opened is reported, and the others are still read."""
    from referee.video.images import load_photograph

    reader, status = reader_from(options), 0
    for name in options.images:
        try:
            readings = reader.read(*load_photograph(Path(name)))
        except RefereeError as error:
            print(f"referee: {error}", file=sys.stderr)
            status = 2
            continue
        cards = [
            {
                "x": round(reading.look.card.centre_px[0]),
                "y": round(reading.look.card.centre_px[1]),
                "card": asdict(reading.belief.card) if reading.belief.card else None,
                "confidence": round(reading.belief.confidence, 3),
                "fault": _fault(reading),
                "candidates": [
                    {"card": asdict(c), "confidence": round(p, 3)} for c, p in reading.belief.candidates[:3]
                ],
            }
            for reading in readings
        ]
        if options.json:
            print(json.dumps({"image": name, "cards": cards}), flush=True)
        else:
            _say(name, readings, reader.deck)
    return status


def _fault(reading: Reading) -> str | None:
    """Why a card has no name, if the picture is to blame."""
    return None if reading.belief.card else reading.look.quality.fault(doubtful=True)


def _say(name: str, readings: list[Reading], deck: Deck) -> None:
    speaker = Speaker(deck)
    speaker.line(name if readings else f"{name}: no face-up card found", "bold")
    for reading in readings:
        (x, y), belief = reading.look.card.centre_px, reading.belief
        note = f"{belief.confidence:.0%} sure" if belief.card else "cannot read"
        if fault := _fault(reading):
            note += f" through the {fault}"
        if not belief.card and belief.confidence > 0.2:
            note += f"; perhaps {belief.candidates[0][0].words()}"
        speaker.console.print(f"  at {x:4.0f}, {y:4.0f} ", speaker.card(belief.card), f"({note})", soft_wrap=True)
