"""The functions of capsync.h. ctypes releases the GIL while each runs."""
from __future__ import annotations

import ctypes
import json
import os
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any, Callable, Sequence, Union

from ._errors import Error, InputError, RunError

AnyPath = Union[str, "os.PathLike[str]"]
BAD_INPUT = 2
ProgressCallback = ctypes.CFUNCTYPE(c_int, c_size_t, c_size_t, c_void_p)

_LONG_CALL = [POINTER(c_char_p), ProgressCallback, c_void_p, POINTER(c_void_p)]
_PROTOTYPES: dict[str, list[Any]] = {  # the type of the result, then those of the arguments
    "capsync_version": [c_char_p],
    "capsync_message": [c_char_p],
    "capsync_scenario_new": [c_void_p],
    "capsync_scenario_load": [c_void_p, c_char_p],
    "capsync_scenario_set": [c_int, c_void_p, c_char_p, c_char_p],
    "capsync_scenario_free": [None, c_void_p],
    "capsync_solve_all": [c_int, c_void_p, *_LONG_CALL],
    "capsync_assess": [c_int, c_void_p, *_LONG_CALL],
    "capsync_analyze": [c_int, POINTER(c_char_p), *_LONG_CALL],
    "capsync_keys": [c_int, c_char_p, POINTER(c_void_p)],
    "capsync_json_free": [None, c_void_p],
    "capsync_result_open": [c_void_p, c_char_p],
    "capsync_result_contents": [c_int, c_void_p, POINTER(c_void_p)],
    "capsync_result_values": [c_void_p, c_void_p, c_char_p, POINTER(c_size_t)],
    "capsync_result_free": [None, c_void_p],
}

library = ctypes.CDLL(str(Path(__file__).with_name("libcapsync.so")))
for _name, _types in _PROTOTYPES.items():
    getattr(library, _name).restype = _types[0]
    getattr(library, _name).argtypes = _types[1:]

VERSION: str = library.capsync_version().decode()


def c_text(text: AnyPath) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"{text!r} holds a null character")
    return encoded


def c_list(texts: Sequence[AnyPath]) -> ctypes.Array[c_char_p]:
    """The texts, and then NULL."""
    return (c_char_p * (len(texts) + 1))(*map(c_text, texts))


def last_error(status: int) -> Error:
    """Why this thread's last call failed."""
    message = library.capsync_message().decode(errors="backslashreplace")
    return InputError(message) if status == BAD_INPUT else RunError(message)


def check_status(status: int) -> None:
    if status != 0:
        raise last_error(status)


def check_pointer(pointer: int | None) -> int:
    if not pointer:
        raise last_error(BAD_INPUT)
    return pointer


def call_for_json(function: Callable[..., int], *arguments: object) -> dict[str, Any]:
    text = c_void_p()
    check_status(function(*arguments, ctypes.byref(text)))
    try:
        answer: dict[str, Any] = json.loads(ctypes.string_at(text))
        return answer
    finally:
        library.capsync_json_free(text)
