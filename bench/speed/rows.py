"""The table's rows. Each is printed as it is measured."""

import math

HEADER = "| Work | Halowell | Beside | Its figure | Ratio | Best of | Target |\n|---|---|---|---|---|---|---|"


def digits(value, count=3):
    return f"{float(f'{value:.{count}g}'):,g}"


def duration(seconds):
    return f"{digits(seconds)} s" if seconds >= 1 else f"{digits(1000 * seconds)} ms"


def megabytes(count):
    return f"{digits(count / 1e6)} MB"


def _print(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _verdict(target, met):
    return target if met else f"{target}: **missed**"


def _rounds(ours, theirs):
    return ours.rounds if ours.rounds == theirs.rounds else f"{ours.rounds} and {theirs.rounds}"


def faster(work, ours, peer, theirs, least=0):
    """Beside another program."""
    ratio = theirs / ours
    target = _verdict(f"at least {least}", ratio >= least) if least else ""
    _print(
        work,
        duration(ours),
        peer,
        duration(theirs),
        f"{digits(ratio)} times as fast",
        _rounds(ours, theirs),
        target,
    )


def within(work, ours, floor, theirs, most=0, show=duration):
    """Beside the least that the work could cost, or a smaller job."""
    ratio = ours / theirs
    target = _verdict(f"at most {most}", ratio <= most) if most else ""
    _print(
        work, show(ours), floor, show(theirs), f"{digits(ratio)} times as much", _rounds(ours, theirs), target
    )


def parallelism(work, seconds, span, least):
    """One thread's time beside the critical path, which is the most that any number of cores can gain."""
    ratio = seconds / span
    target = _verdict(f"at least {least}", ratio >= least)
    _print(
        work,
        duration(seconds),
        "its critical path",
        duration(span),
        digits(ratio),
        _rounds(seconds, span),
        target,
    )


def share(work, beside, part, least=0, most=math.inf):
    target = f"at least {least:.0%}" if least else f"at most {most:.0%}"
    _print(work, "", beside, "", f"{part:.1%}", "", _verdict(target, least <= part <= most))


def skipped(work, need):
    _print(f"{work}: skipped, since it needs {need}", *[""] * 6)
