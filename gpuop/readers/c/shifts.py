"""Shifts past the width of their type. In C, unlike C++, clang gives them a value in silence."""

import ctypes
from functools import cache
from typing import Any

from clang import cindex

from gpuop.readers.c.unit import Cursor, descendants, kind_of

# CXBinaryOperator_Shl and CXBinaryOperator_Shr.
_SHIFTS = (8, 9)


def undefined_shift(declaration: Cursor) -> str | None:
    """What is wrong with a shift in a declaration, if anything."""
    library = _library()
    for node in descendants(declaration):
        if (
            kind_of(node) == cindex.CursorKind.BINARY_OPERATOR
            and library.clang_getCursorBinaryOperatorKind(node) in _SHIFTS
            and (result := library.clang_Cursor_Evaluate([*node.get_children()][-1]))
        ):
            count, bits = library.clang_EvalResult_getAsLongLong(result), node.type.get_size() * 8
            library.clang_EvalResult_dispose(result)
            if not 0 <= count < bits:
                return f"a shift by {count} overflows a type of {bits} bits"
    return None


@cache
def _library() -> Any:
    library = cindex.conf.lib
    for function, argument, result in (
        (library.clang_getCursorBinaryOperatorKind, cindex.Cursor, ctypes.c_int),
        (library.clang_Cursor_Evaluate, cindex.Cursor, ctypes.c_void_p),
        (library.clang_EvalResult_getAsLongLong, ctypes.c_void_p, ctypes.c_longlong),
        (library.clang_EvalResult_dispose, ctypes.c_void_p, None),
    ):
        function.argtypes, function.restype = (argument,), result
    return library
