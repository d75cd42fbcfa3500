"""What `capsync plot` asks for. After the variables, which commas part, each argument is one of

    pick AXIS INDEX      keep AXIS FROM:UNTIL,...      mean AXIS      curves AXIS
    scale SIDE log|linear      range SIDE LOW:HIGH
"""
from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import numpy as np
from matplotlib.axes import Axes

from . import style
from .result import Result


class Refusal(Exception):
    """The request cannot be drawn; the message says what to ask for."""


@dataclass
class Request:
    variables: list[str]
    picks: dict[str, int] = field(default_factory=dict)
    kept: dict[str, list[int]] = field(default_factory=dict)
    averaged: list[str] = field(default_factory=list)
    curves: str = ""
    scales: dict[str, str] = field(default_factory=dict)
    ranges: dict[str, list[float | None]] = field(default_factory=dict)

    def open(self, path: Path | BinaryIO) -> Result:
        return Result(path, self.picks, self.averaged, self.kept)

    def check_ends(self, side: str, scale: str) -> None:
        ends = [end for end in self.ranges.get(side, []) if end is not None]
        if scale == "log" and min(ends, default=1) <= 0:
            raise Refusal(f"{side} is logarithmic, so its --range must be above 0; "
                          f"or add --linear {side}")

    def adjust(self, axes: Axes) -> None:
        """Gives a finished panel the scales and ranges that were asked for."""
        for side, axis, data in (("x", axes.xaxis, axes.dataLim.intervalx),
                                 ("y", axes.yaxis, axes.dataLim.intervaly)):
            scale = self.scales.get(side, axis.get_scale())
            self.check_ends(side, scale)
            low, high = axis.get_view_interval()
            if scale == "log" and axis.get_scale() != "log" and not data[1] > 0:
                raise Refusal(f"nothing along {side} is above 0, so it cannot be logarithmic")
            if scale != axis.get_scale():
                least = axis.get_minpos()
                axes.set(**{f"{side}scale": scale})
                if scale == "log" and low <= 0:
                    axes.set(**{f"{side}lim": (0.8 * least, 1.1 * high)})
            if side in self.ranges:
                axes.set(**{f"{side}lim": self.ranges[side]})
            if scale == "log":
                style.plain_log_ticks(axis)


def parse(variables: str, arguments: list[str]) -> Request:
    request = Request(variables.split(",") if variables else [])
    for kind, name, value in ([*argument.split(" "), ""][:3] for argument in arguments):
        if kind == "pick":
            request.picks[name] = int(value)
        elif kind == "keep":
            runs = (map(int, run.split(":")) for run in value.split(","))
            request.kept[name] = [index for run in runs for index in range(*run)]
        elif kind == "mean":
            request.averaged.append(name)
        elif kind == "curves":
            request.curves = name
        elif kind == "scale":
            request.scales[name] = value
        else:
            request.ranges[name] = [None if np.isnan(end) else end
                                    for end in map(float, value.split(":"))]
    return request
