"""Puts messages into the viewer's language. Each language is a gettext catalogue in this folder."""

from referee.languages.viewer import LANGUAGES, language, speaking, translated

__all__ = ["LANGUAGES", "language", "speaking", "translated"]
