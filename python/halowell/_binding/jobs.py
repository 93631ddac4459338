"""Runs a job through the command line's own parser."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from .. import _command_options
from .._native import ffi, lib
from ..errors import BadUsage, HalowellError
from ..options import Path
from ..progress import Progress, telling
from .calls import call, text
from .notes import warn

Summary: TypeAlias = dict[str, Any]

_OWN_OPTIONS = ("help", "json")


def _word(value: object, separator: str) -> str:
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, np.ndarray | np.generic):
        return _word(np.asarray(value).tolist(), separator)
    if isinstance(value, Mapping):
        return separator.join(f"{key}={'' if item is None else item}" for key, item in value.items())
    if isinstance(value, Iterable):
        return separator.join(_word(item, separator) for item in value)
    return str(value)


def _words(command: str, options: Mapping[str, object]) -> Iterator[str]:
    """Whatever is amiss goes on to the parser, which refuses it in its own words."""
    types = {"out": Path, "from": Path} | getattr(_command_options, command.title()).__annotations__
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if name in _OWN_OPTIONS:
            raise BadUsage(f"{name} is for the command line only")
        if value is None and name in types:
            continue
        if isinstance(value, bool | np.bool_) and name in types:
            if types[name] is not bool:
                raise BadUsage(f"{name} is {value}; it takes a value, or None")
            yield from [option] if value else []
        else:
            yield f"{option}={_word(value, 'x' if name in ('box', 'field') else ',')}"


def run_job(
    command: str,
    file: Path | list[Path] | None,
    options: Mapping[str, object],
    progress: Progress,
    world: Any = ffi.NULL,
    load: bool = False,
) -> tuple[Summary, Any]:
    """Gives the summary, and with `load` the world."""
    files = file if isinstance(file, list) else [] if file is None else [file]
    words = [os.fsencode(word) for word in (command, *_words(command, options), "--", *files)]
    if any(b"\0" in word for word in words):
        raise BadUsage("a path or option holds a null character")
    kept = [ffi.new("char[]", word) for word in words]
    worlds, report, summary = ffi.new("hw_world **", world), ffi.new("hw_report *"), ffi.new("char **")
    raised: list[BaseException] = []

    with telling(progress) as tell:
        # Ctrl-C raises in here, like any fault of the caller's function, and that stops the job.
        @ffi.callback(
            "bool(void *, const char *, double)",
            error=False,
            onerror=lambda _, cause, __: raised.append(cause),
        )  # type: ignore[untyped-decorator]
        def go_on(_: object, stage: object, done: float) -> bool:
            if not raised:
                tell(text(stage), done)
            return not raised

        try:
            call(
                lib.bridge_command,
                len(kept),
                [*kept, ffi.NULL],
                load,
                worlds,
                [go_on, ffi.NULL],
                report,
                summary,
            )
        except HalowellError as failure:
            raised.append(failure)
    found = ffi.gc(worlds[0], lib.hw_world_destroy) if load and worlds[0] else None
    written = ffi.gc(summary[0], lib.bridge_free)
    notes = [text(note) for note in report.notes[0 : report.note_count]]
    if raised:
        # As warnings they could be raised themselves, and hide the failure.
        for note in notes:
            raised[0].add_note(note)
        if saved := text(report.resume_path):
            raised[0].add_note(
                f"To go on: halowell.commands.run({_word(options['out'], '')!r}, start={saved!r})"
            )
        raise raised[0]
    warn(notes)
    return json.loads(ffi.string(written)), found
