"""How the paper and the inks looked when a room was calibrated."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from referee import files
from referee.errors import RefereeError
from referee.vision import inks

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Profile:
    """`paper_bgr` is in the camera's levels, and `inks` are (n, 3) samples as `referee.vision.inks` describes them."""

    paper_bgr: np.ndarray
    inks: dict[str, np.ndarray]

    @classmethod
    def load(cls, path: Path) -> "Profile":
        document = files.read_document(path, "profile", FORMAT_VERSION)
        try:
            samples = {name: np.array([inks.from_hex(text) for text in some]) for name, some in document["inks"].items()}
            return cls(np.array(document["paper_bgr"], float).reshape(3), samples)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise RefereeError(f"The profile {path} is damaged. Run `referee calibrate` again.") from error

    def fits(self, paper_bgr: np.ndarray) -> bool:
        """Whether a card's paper looks as it did, in brightness and in tint."""
        change = np.log(paper_bgr / self.paper_bgr)
        return bool(abs(change.mean()) < 0.4 and np.ptp(change) < 0.15)

    def inks_under(self, paper_bgr: np.ndarray) -> dict[str, np.ndarray]:
        """The measured inks in CIELAB, or none if the light has changed: a stale profile must not mislead."""
        return {name: inks.to_lab(samples) for name, samples in self.inks.items()} if self.fits(paper_bgr) else {}
