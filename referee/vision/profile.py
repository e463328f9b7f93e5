"""How the paper and the inks looked when a room was calibrated."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from referee import files
from referee.errors import RefereeError
from referee.messages import _
from referee.vision import inks
from referee.vision.deck import Deck

FORMAT_VERSION = 1
_BRIGHTNESS, _TINT = 0.3, 0.12
"""How far paper may stray from what was measured and still be in the same light, as natural logarithms."""


@dataclass(frozen=True)
class Profile:
    """`papers_bgr` is (n, 3) in the camera's levels, from across the table.

    `inks` are (n, 3) samples as `referee.vision.inks` describes them. `swatches` are the deck's own colours for the
    same names, by which that deck is known again.
    """

    papers_bgr: np.ndarray
    inks: dict[str, np.ndarray]
    swatches: dict[str, str] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        body = {
            "papers_rgb": np.round(self.papers_bgr[:, ::-1]).astype(int).tolist(),
            "inks": {name: [inks.to_hex(ink) for ink in samples] for name, samples in self.inks.items()},
            "swatches": self.swatches,
        }
        files.write_document(path, "profile", FORMAT_VERSION, body)

    @classmethod
    def load(cls, path: Path) -> "Profile":
        document = files.read_document(path, "profile", FORMAT_VERSION)
        try:
            papers = np.array(document["papers_rgb"], float)
            samples = {name: np.array(list(map(inks.from_hex, some))) for name, some in document["inks"].items()}
            if papers.shape[1:] != (3,) or not ((papers >= 1) & (papers <= 255)).all():
                raise ValueError(_("its paper is not a list of colours"))
            if any(some.shape[1:] != (3,) for some in samples.values()):
                raise ValueError(_("an ink has no sample"))
            return cls(papers[:, ::-1], samples, {name: str(document["swatches"][name]) for name in samples})
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            cause = _("it has no {field}", field=error) if isinstance(error, KeyError) else error
            damaged = _("The profile {path} is damaged: {cause}. Check the light again.", path=path, cause=cause)
            raise RefereeError(damaged) from error

    def fits(self, paper_bgr: np.ndarray) -> bool:
        """Whether a card's paper looks as it did somewhere on the table, in brightness and in tint."""
        change = np.log(paper_bgr / self.papers_bgr)
        return bool(((np.abs(change.mean(axis=1)) < _BRIGHTNESS) & (np.ptp(change, axis=1) < _TINT)).any())

    def inks_under(self, paper_bgr: np.ndarray) -> dict[str, np.ndarray]:
        """The measured inks in CIELAB, or none if the light has changed: a stale profile must not mislead."""
        return self._labs if self.fits(paper_bgr) else {}

    def for_deck(self, deck: Deck) -> "Profile":
        """Only the inks that were measured on this deck, under the names that it gives them now."""
        names = {deck.swatch(color): color for color in deck.colors}
        kept = {names[swatch]: old for old, swatch in self.swatches.items() if swatch in names}
        samples = {new: self.inks[old] for new, old in kept.items()}
        return replace(self, inks=samples, swatches={name: deck.swatch(name) for name in kept})

    @cached_property
    def _labs(self) -> dict[str, np.ndarray]:
        return {name: inks.to_lab(samples) for name, samples in self.inks.items()}


def profile_path(label: str) -> Path:
    """Where the profile of the camera or stream with this `Feed.label` is kept, whether or not it has one."""
    words = "-".join(re.findall("[a-z0-9]+", label.lower()))[:40]
    digest = hashlib.sha256(label.encode(errors="replace")).hexdigest()[:6]
    return files.data_folder() / "profiles" / f"{words or 'camera'}-{digest}.json"


def saved_profile(label: str) -> Path | None:
    """The profile that `referee calibrate` saved for this camera or stream."""
    return path if (path := profile_path(label)).is_file() else None
