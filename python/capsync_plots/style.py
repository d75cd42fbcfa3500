"""One look for every figure, and the words on its axes."""
from __future__ import annotations

import io
from pathlib import Path
from typing import BinaryIO

import matplotlib
import numpy as np
from cycler import cycler
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .result import Axis, Floats, Variable

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MARKERS = "os^Dv<>"
GREY = "#777777"

NAMES = {
    "throttle_delay": r"delay $\tau$",
    "throttle_gain": "gain $K$",
    "throttle_cap": "cap",
    "fleet_spread": "rate spread",
    "fleet_jobs": "jobs $N$",
    "fleet_duty": r"duty $\delta$",
    "fleet_period": "period $T$",
    "fleet_jitter": "jitter",
    "run_seed": "seed",
    "dde_amplification": "amplification of the swing",
    "dde_throughput": "relative throughput",
    "dde_power_std": "power swing (s.d.)",
    "dde_line_amplitude": "line amplitude",
    "dde_lock_time": "time to lock",
    "dde_psd": "spectral density",
}
UNITS = {"T": "$T$", "Kc": "$K_c$", "W^2/Hz": "W$^2$/Hz", "cycle": "cycles"}


class NotebookFigure(Figure):  # type: ignore[misc]
    """A notebook shows a plain figure only if pyplot made it, and pyplot would keep it for ever."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=110)
        return picture.getvalue()


def new_figure(width: float, height: float) -> Figure:
    """An empty figure of that size in inches."""
    matplotlib.rcParams.update({
        "font.size": 9, "axes.titlesize": 9, "legend.fontsize": 8, "legend.frameon": False,
        "axes.spines.top": False, "axes.spines.right": False, "axes.formatter.useoffset": False,
        "axes.prop_cycle": cycler(color=COLOURS), "lines.linewidth": 1.4, "lines.markersize": 3.5,
        "savefig.dpi": 200, "pdf.fonttype": 42, "svg.hashsalt": "capsync",
    })
    return NotebookFigure(figsize=(width, height), constrained_layout=True)


def save(figure: Figure, path: Path, stream: BinaryIO | None = None) -> None:
    """Writes the format that the path ends in, to the stream if there is one."""
    # Without a date, the same data gives the same file.
    undated = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}
    suffix = "." + path.name.rpartition(".")[2].lower()
    figure.savefig(stream or path, format=suffix[1:], metadata=undated.get(suffix))


def key_beside(axes: Axes) -> None:
    """A legend to the right of the panel, where it can cover nothing."""
    labels = axes.get_legend_handles_labels()[1]
    if labels:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), ncol=1 + len(labels) // 17)


def watt_scale(values: Floats) -> tuple[float, str]:
    """The power of 1000 that makes these watts readable, and its unit."""
    largest = np.max(np.abs(values[np.isfinite(values)]), initial=1)
    power = min(int(np.log10(max(largest / 2, 1)) // 3), 4)
    return 1000.0 ** power, ["W", "kW", "MW", "GW", "TW"][power]


def time_scale(values: Floats) -> tuple[float, str]:
    largest = np.max(np.abs(values[np.isfinite(values)]), initial=0)
    scales = [(0, 1, "s"), (2e-6, 1e-9, "ns"), (2e-3, 1e-6, "µs"), (0.05, 1e-3, "ms"),
              (2e5, 1, "s")]
    return next(((factor, unit) for bound, factor, unit in scales if largest <= bound),
                (86400, "d"))


def scale_of(item: Axis | Variable) -> tuple[float, str]:
    """What to divide the values by for display, and the unit that they are then in."""
    if item.unit in ("W", "W/s"):
        factor, unit = watt_scale(item.values)
        return factor, unit + item.unit[1:]
    if item.unit == "s":
        return time_scale(item.values)
    return 1.0, UNITS.get(item.unit, "" if item.unit == "1" else item.unit)


def name_of(item: Axis | Variable) -> str:
    return NAMES.get(item.name.removeprefix("row_"), item.long_name.replace("$", r"\$"))


def label(item: Axis | Variable, name: str = "") -> str:
    unit = scale_of(item)[1]
    return (name or name_of(item)) + (f" ({unit})" if unit else "")


def coordinate(axis: Axis, index: int) -> str:
    """One place on an axis, as in "delay = 0.75 T"."""
    if axis.is_text:
        return f"{name_of(axis)} = {axis.values[index]}".replace("$", r"\$")
    factor, unit = scale_of(axis)
    return f"{name_of(axis)} = {axis.values[index] / factor:.6g} {unit}".rstrip()


def is_categorical(axis: Axis) -> bool:
    return axis.is_text or not np.all(np.isfinite(axis.values))


def positions(axis: Axis) -> Floats:
    """Where an axis's values lie on the page."""
    if is_categorical(axis):
        return np.arange(len(axis.values), dtype=np.float64)
    return np.asarray(axis.values / scale_of(axis)[0], dtype=np.float64)


def is_logarithmic(axis: Axis) -> bool:
    """Whether the values are spread more evenly on a log scale."""
    if is_categorical(axis) or len(axis.values) < 3 or np.min(axis.values) <= 0:
        return False
    values = np.sort(axis.values)
    steps, ratios = np.diff(values), np.diff(np.log(values))
    return bool(values[-1] >= 8 * values[0]
                and np.std(ratios) / np.mean(ratios) < np.std(steps) / np.mean(steps))


def plain_log_ticks(side: matplotlib.axis.Axis) -> None:
    """Within a few decades, plain numbers are easier to read than powers of ten."""
    low, high = side.get_view_interval()
    if high < 1000 * low:
        steps = (1, 2, 5) if high > 10 * low else (1, 1.5, 2, 3, 5, 7)
        side.set_major_locator(ticker.LogLocator(subs=steps))
        side.set_major_formatter("{x:g}")
        side.set_minor_formatter(ticker.NullFormatter())


def dress(axes: Axes, side: str, axis: Axis) -> None:
    """Gives the "x" or "y" side of a panel the label, scale and ticks of an axis."""
    axes.set(**{f"{side}label": label(axis)})
    if is_logarithmic(axis):
        axes.set(**{f"{side}scale": "log"})
    elif is_categorical(axis) or (axis.values.dtype.kind == "i" and len(axis.values) <= 10):
        every = -(-len(axis.values) // 32)
        words = [str(value).replace("$", r"\$") if axis.is_text
                 else str(value).replace("inf", "none") for value in axis.values[::every]]
        axes.set(**{f"{side}ticks": positions(axis)[::every], f"{side}ticklabels": words})
        if side == "x" and sum(map(len, words)) > 50:
            axes.tick_params("x", labelrotation=90)
