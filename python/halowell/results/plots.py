"""Plots. Only this module needs matplotlib."""

from collections.abc import Mapping

from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.ticker import LogFormatterSciNotation

from .._binding.arrays import Floats, Table

_FAINTEST = 1e-4  # of a map's peak


def _logarithmic(axes: Axes | None) -> Axes:
    axes = axes or pyplot.subplots(layout="constrained")[1]
    axes.set(xscale="log", yscale="log")
    # Matplotlib labels every minor tick of an axis that crosses only one power of ten, and they overlap.
    axes.xaxis.set_minor_formatter(LogFormatterSciNotation(minor_thresholds=(0.9, 0.4)))
    return axes


def label_of(name: str, unit: str | None) -> str:
    return f"{name} [{unit}]" if unit else name


def mass_function(
    axes: Axes | None,
    table: Table,
    label: str,
    unit: str | None,
    lines: Mapping[str, float],
    mass_name: str = "mass",
) -> Axes:
    axes = _logarithmic(axes)
    bins = table[table["count"] > 0]
    axes.errorbar(bins["mass"], bins["number_density"], bins["error"], fmt="o-", label=label)
    for (name, mass), style in zip(lines.items(), ("--", ":"), strict=False):
        axes.axvline(mass, color="0.3", linestyle=style, label=name)
    axes.set(xlabel=label_of(mass_name, unit), ylabel="number density per dex")
    axes.legend()
    return axes


def power_spectrum(axes: Axes | None, table: Table, length: str | None, dimensions: int, label: str) -> Axes:
    axes = _logarithmic(axes)
    resolved = int((~table["past_nyquist"]).sum())
    (line,) = axes.plot(table["k"][:resolved], table["power"][:resolved], label=label)
    past = table[max(resolved - 1, 0) :]
    axes.plot(past["k"], past["power"], color=line.get_color(), linestyle=":")
    axes.set(
        xlabel=label_of("k", length and f"({length})$^{{-1}}$"),
        ylabel=label_of("P(k)", length and f"({length})$^{dimensions}$"),
    )
    axes.legend()
    return axes


def surface_density(
    axes: Axes | None,
    values: Floats,
    extent: tuple[float, float, float, float],
    names: tuple[str, str],
    units: Mapping[str, str | None],
) -> Axes:
    axes = axes or pyplot.subplots(layout="constrained")[1]
    length, mass = units.get("length"), units.get("mass")
    highest = float(values.max()) or 1.0
    lowest = max(float(values[values > 0].min(initial=highest / 10)), highest * _FAINTEST)
    image = axes.imshow(values.clip(lowest), "magma", LogNorm(lowest, highest), extent=extent, origin="lower")
    axes.set(xlabel=label_of(names[0], length), ylabel=label_of(names[1], length))
    axes.figure.colorbar(
        image, ax=axes, label=label_of("surface density", mass and f"{mass} / ({length})$^2$")
    )
    return axes
