"""The drawing half of `capsync plot`, which has already checked the file and the selection.

Arguments: FILE FIGURE VARIABLES, the last of which may be empty, then those of request.py. FIGURE
only names the picture: it goes to descriptor 3.
"""
from __future__ import annotations

import io
import sys
from pathlib import Path
from typing import BinaryIO

from . import jobs, style
from .pictures import draw, has_one_series, narrow
from .request import Refusal, Request, parse
from .result import Result

PICTURE_DESCRIPTOR = 3


def write_picture(result: Result, request: Request, output: Path, picture: BinaryIO) -> None:
    if not output.name.lower().endswith(".gif"):
        style.save(draw(result, request), output, picture)
        return
    result = narrow(result, request)[0]
    if request.variables or not has_one_series(result) or "dde_power_series" not in result:
        raise Refusal("a .gif takes no variable, and needs one finished point with "
                      "record.phase_series and record.series; in a sweep, choose it with --at")
    jobs.animate(result, picture)


def refuse(message: str) -> int:
    print(f"capsync: {message}", file=sys.stderr)
    return 2


def main() -> int:
    path, output, variables, *arguments = sys.argv[1:]
    request = parse(variables, arguments)
    picture = io.BytesIO()
    try:
        write_picture(request.open(Path(path)), request, Path(output), picture)
    except Refusal as refusal:
        return refuse(str(refusal))
    except OSError as error:
        return refuse(f"cannot read '{path}': {error.strerror or error}")
    try:
        with open(PICTURE_DESCRIPTOR, "wb") as stream:
            stream.write(picture.getvalue())
    except OSError as error:
        return refuse(f"cannot write '{output}': {error.strerror}")
    return 0
