"""Reads a command line as it was meant, or says what to type instead."""

import argparse
import os
import re
import sys
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

_VIDEO = re.compile(r".+\.(mp4|m4v|mov|mkv|webm|avi|m?ts|mjpe?g|mpe?g|wmv|flv|3gp)", re.I)
_PICTURE = re.compile(r".+\.(jpe?g|png|webp|hei[cf]|bmp|tiff?)", re.I)
_FLAG = re.compile(r"[-–—]+([a-z][\w-]*)(=.*)?", re.I)


class Parser(argparse.ArgumentParser):
    """A mistake gets a sentence or two and exit code 2. The parsers of its commands are of this class too."""

    _commands: Iterable[str] = ()

    def add_subparsers(self, **settings: Any) -> Any:
        commands = super().add_subparsers(**settings)
        self._commands = commands.choices
        return commands

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        words = _with_deal_joined(sys.argv[1:] if args is None else args)
        if self._commands and words and not words[0].startswith("-") and words[0] not in self._commands:
            self.error(self._no_such_command(words[0]))
        options, left = super().parse_known_args(words, namespace)
        if left:
            self.error(self._unexpected(left[0], options))
        if isinstance(getattr(options, "names", None), list) and "--names" in self._flags():
            _sort_out_names(options)
        return options, left

    def error(self, message: str) -> NoReturn:
        ending = "" if message.endswith((".", "?")) else f". `{self.prog} --help` shows what it takes."
        self.exit(2, f"{self.prog}: {message}{ending}\n")

    def _flags(self) -> list[str]:
        return ["--help", *re.findall(r"--[\w-]+", self.format_usage())]

    def _no_such_command(self, word: str) -> str:
        if "://" in word:  # It may hold a password.
            return "an address is not a command. Did you mean `referee watch ADDRESS`?"
        if meant := _command_for(word, list(self._commands)):
            return f"{word!r} is not a command. Did you mean `{self.prog} {meant}`?"
        return f"{word!r} is not a command. Choose from: {', '.join(self._commands)}."

    def _unexpected(self, word: str, options: argparse.Namespace) -> str:
        if flag := _FLAG.fullmatch(word):
            meant = _nearest(f"--{flag[1]}", self._flags())
            return f"there is no flag {word.partition('=')[0]}" + (f". Did you mean {meant}?" if meant else "")
        if word.isdecimal() and getattr(options, "deal", None):
            return f"{word} was not expected. Write a deal with commas and no spaces, such as --deal 34,26."
        if "://" in word:
            return "an address was not expected there"
        return f"{word!r} was not expected. If it is part of a name with spaces, put the whole name in quotes."


def _nearest(word: str, known: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(word.casefold(), list(known), 1, cutoff=0.7)), None)


def _command_for(word: str, commands: list[str]) -> str | None:
    for pattern, command in ((_VIDEO, "replay"), (_PICTURE, "read")):
        if pattern.fullmatch(word) and command in commands:
            return f"{command} {word}"
    begun = [command for command in commands if command.startswith(word.casefold())]
    meant = begun[0] if len(begun) == 1 else _nearest(word, [*commands, "help", "version"])
    return f"--{meant}" if meant and meant not in commands else meant


def _with_deal_joined(words: Sequence[str]) -> list[str]:
    """`--deal 10 10` is `--deal 10,10`. After a deal that may be whole, a single digit is left to name a camera."""
    joined: list[str] = []
    for word in words:
        if joined[-2:-1] == ["--deal"] and re.fullmatch(r"[\d,]+", word) and re.fullmatch(r"[\d, ]+", joined[-1]):
            unfinished = joined[-1].isdecimal() or joined[-1].endswith(",")
            if unfinished or ("," not in joined[-1] and len(word) > 1):
                joined[-1] += f" {word}"
                continue
        joined.append(word)
    return joined


def _sort_out_names(options: argparse.Namespace) -> None:
    """`--names` takes every word after it, even the source, and people put commas between names."""
    names: list[str] = options.names
    source_wanted = getattr(options, "source", "") is None and not getattr(options, "phone", False)
    if source_wanted and len(names) > 1 and _ends_in_source(names):
        options.source = names.pop()
    elif getattr(options, "video", "") is None and _are_several(names[:-1]):
        options.video = Path(names.pop())
    if len(names) == 1 or any(name.endswith(",") for name in names):
        options.names = [name.strip() for name in " ".join(names).split(",") if name.strip()]


def _are_several(words: list[str]) -> bool:
    return len(words) > 1 or "," in "".join(words).strip(",")


def _ends_in_source(names: list[str]) -> bool:
    *before, word = names
    if word.isdecimal():  # A camera's number, unless the players go by numbers or one would be missing.
        return len(word) == 1 and _are_several(before) and not before[0][:1].isdecimal()
    return "://" in word or bool(_VIDEO.fullmatch(word)) or (bool(Path(word).suffix) and os.path.exists(word))
