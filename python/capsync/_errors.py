"""What the module raises, and warns with."""
from __future__ import annotations

import warnings

import xarray


class Error(Exception):
    """The message is the one that the command prints."""


class InputError(Error, ValueError):
    """The input is wrong, and nothing was written. The command exits with 2."""


class RunError(Error, RuntimeError):
    """Memory, disk or numerics gave out on the way. The command exits with 1.

    If only some points of a sweep failed, `result` holds the others.
    """

    result: xarray.Dataset | None = None


class Caution(UserWarning):
    """Something that bears on how far an answer can be trusted."""


# Python would show a warning only once for each line, and so hide it from later turns of a loop.
warnings.simplefilter("always", Caution, append=True)
