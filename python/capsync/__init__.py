"""Will AI training jobs behind a shared power cap fall into step?

    result = capsync.run({"fleet.jobs": 500}, sweep={"throttle.delay": "0:1.5T:31"})
    result.dde_r.sel(harmonic=1)

Each function does what the command of its name does, through the same C library.
"""
from ._commands import analyze, assess, keys, run
from ._commands import open as open  # noqa: F401
from ._errors import Caution, Error, InputError, RunError
from ._library import VERSION as __version__
from ._plot import plot

# `open` is left out, so that `from capsync import *` does not hide the built-in one.
__all__ = ["Caution", "Error", "InputError", "RunError", "__version__",
           "analyze", "assess", "keys", "plot", "run"]
