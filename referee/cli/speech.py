"""Says events on the terminal: in words and colour for people, or as JSON for programs."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from referee.cli.streams import stop_if_unheard
from referee.game import words
from referee.game.cards import Card
from referee.game.events import CardEvent, Event, Play, Ruling, Start

if TYPE_CHECKING:
    from rich.text import Text

    from referee.vision.deck import Deck

_STYLES: dict[words.Kind, str] = {
    "start": "bold",
    "legal": "green",
    "foul": "bold white on red",
    "race": "bold red",
    "doubt": "yellow",
    "takeback": "cyan",
    "stall": "bold magenta",
    "reset": "cyan",
    "end": "bold reverse",
    "warning": "bold yellow",
}


def print_json(event: Event) -> None:
    print(json.dumps(event.to_json()), flush=True)
    stop_if_unheard()


class Speaker:
    """Speaks to a person. With a deck, cards are written in their own inks."""

    def __init__(self, deck: Deck | None = None, names: words.Names | None = None, stderr: bool = False) -> None:
        from rich.console import Console

        self.console = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
        self.names = names
        self._deck = deck

    def line(self, text: str = "", style: str = "") -> None:
        self.console.print(text, style=style, soft_wrap=not self.console.is_terminal)

    def heading(self, text: str) -> None:
        self.line()
        self.line(text, "bold")

    def card(self, card: Card | None) -> Text:
        from rich.text import Text

        known = card and self._deck and card.color in self._deck.colors
        ink = self._deck.swatch(card.color) if card and self._deck and known else ""
        return Text(words.card_words(card), style=f"bold {ink}" if card else "italic")

    def say(self, event: Event, note: str = "") -> None:
        from rich.table import Table
        from rich.text import Text

        stop_if_unheard()
        call = words.call(event, self.names)
        sentence = Text(call.what)
        for card in _cards(event):
            inked = self.card(card)
            sentence.highlight_words([inked.plain], inked.style)
        sentence.append(f" {call.why}" if call.why else "", style="dim" if call.kind in ("legal", "reset") else "")
        sentence.append(f" {note}" if note else "", style="italic")
        when, title = Text(f"{words.clock(event.t):>7}", "dim"), Text.assemble((call.title, _STYLES[call.kind]))
        if not self.console.is_terminal:
            self.console.print(when, f"{call.title:<10}", sentence, soft_wrap=True)
            return
        row = Table.grid(padding=(0, 1))
        row.add_column(no_wrap=True)
        row.add_column(width=10)
        row.add_row(when, title, sentence)
        self.console.print(row)

    @contextmanager
    def progress(self, doing: str, total: float | None) -> Iterator[Callable[[float], None]]:
        """Shows a bar below whatever is said meanwhile, and yields the function that moves it."""
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

        columns = (TextColumn(doing, markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
        hidden = not self.console.is_terminal
        with Progress(*columns, console=self.console, transient=True, refresh_per_second=4, disable=hidden) as bar:
            task = bar.add_task(doing, total=total)
            yield lambda done: bar.update(task, completed=done)


def _cards(event: Event) -> list[Card | None]:
    if isinstance(event, Start):
        return [pile.card for pile in event.piles]
    if isinstance(event, Play | Ruling):
        return [event.card, event.on]
    return [event.card] if isinstance(event, CardEvent) else []
