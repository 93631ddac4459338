"""Passing the library's notes on as warnings."""

import inspect
import re
import warnings
from collections.abc import Iterable
from typing import Any

from ..errors import Note
from .calls import text


def warn(notes: Iterable[str]) -> None:
    """Each warning points at the caller's own line, however deep in the package it arose."""
    frame, level = inspect.currentframe(), 1
    while frame and str(frame.f_globals.get("__package__")).partition(".")[0] == "halowell":
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, Note, stacklevel=level)


def _as_keyword(option: re.Match[str]) -> str:
    return option[1].replace("-", "_") + "="


def lines_of(notes: Any) -> tuple[str, ...]:
    """From an hw_notes, with each option spelt as its keyword argument."""
    return tuple(
        re.sub(r"--([a-z][a-z-]*)", _as_keyword, text(line.text)) for line in notes.lines[0 : notes.count]
    )
