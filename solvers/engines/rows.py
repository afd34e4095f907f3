"""A set of equally long rows of integers, compiled by Numba."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]
Vector = Annotated[Ints, 1]
Matrix = Annotated[Ints, 2]
Masks = Annotated[NDArray[np.int64], 2]
F = TypeVar("F", bound=Callable[..., object])


_NUMBA_TYPES = {
    Vector: numba.int32[::1],
    Matrix: numba.int32[:, ::1],
    Masks: numba.int64[:, ::1],
    int: numba.int64,
    bool: numba.boolean,
    None: numba.void,
}


def _numba_type(kind: Any) -> Any:
    if kind in _NUMBA_TYPES:
        return _NUMBA_TYPES[kind]
    return numba.types.NamedTuple(list(map(_numba_type, kind.__annotations__.values())), kind)


def compiled(function: F) -> F:
    """Compile once, for the annotated types, and keep the result on disk if that is possible."""
    *arguments, result = map(_numba_type, function.__annotations__.values())
    # Nothing is allocated inside, so reference counting would only cost time.
    compile_it = partial(numba.njit, result(*arguments), _nrt=False, forceinline=True)
    # Numba has no error class for a cache that it cannot use. A fault in the function itself is
    # raised again by the last line.
    with suppress(Exception):
        try:
            return cast(F, compile_it(cache=True)(function))
        except Exception:
            numba.njit(cache=True)(function).recompile()  # this empties the function's cache
            return cast(F, compile_it(cache=True)(function))
    return cast(F, compile_it()(function))


@compiled
def _enter(slots: Vector, stored: Matrix, size: int, rows: Matrix, numbers: Vector) -> int:
    mask = len(slots) - 1
    for index in range(len(rows)):
        mixed = 0
        for column in range(rows.shape[1]):
            mixed = (mixed + int(rows[index, column])) * 0x5851F42D4C957F2D
            mixed ^= mixed >> 29
        slot = mixed & mask
        while slots[slot] >= 0:
            column = 0
            while column < rows.shape[1] and stored[slots[slot], column] == rows[index, column]:
                column += 1
            if column == rows.shape[1]:
                break
            slot = slot + 1 & mask
        if slots[slot] < 0:
            for column in range(rows.shape[1]):
                stored[size, column] = rows[index, column]
            slots[slot] = size
            size += 1
        numbers[index] = slots[slot]
    return size


def grown(array: Ints, length: int) -> Ints:
    if length <= len(array):
        return array
    larger = np.empty((max(length, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


class RowSet:
    """A set of rows, which are numbered in the order in which they first come."""

    def __init__(self, width: int) -> None:
        self.size = 0
        self.rows: Ints = np.empty((0, width), np.int32)
        self._slots: Ints = np.empty(0, np.int32)

    def number(self, rows: Ints) -> Ints:
        """The number of each row, adding those that are new."""
        most = self.size + len(rows)
        self.rows = grown(self.rows, most)
        if 2 * most > len(self._slots):
            self._slots = np.full(2 << most.bit_length(), -1, np.int32)
            _enter(self._slots, self.rows, 0, self.rows[: self.size], np.empty(self.size, np.int32))
        numbers = np.empty(len(rows), np.int32)
        self.size = _enter(self._slots, self.rows, self.size, rows, numbers)
        return numbers
