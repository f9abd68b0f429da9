"""Turning instructions into text quickly, with one format string for each shape."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from operator import call, itemgetter

from gpuop.spirv.context import Context
from gpuop.spirv.module import SpirvModule, SpirvOperand, read_operand
from gpuop.spirv.shapes import Shape, Slot

# A line, in order: fixed text, and the operands whose values differ between instructions.
Pieces = Sequence[str | Slot]
_Fill = Callable[[Context, int], str]
_MOST_TEMPLATES = 4096


class Style:
    """How to write instructions.

    `pieces` lays out a shape. Ids and integers are then written in decimal, and strings and
    typed constants by `literal`.
    """

    def __init__(
        self, pieces: Callable[[Shape], Pieces], literal: Callable[[SpirvOperand], str]
    ) -> None:
        self._pieces = pieces
        self._literal = literal
        self._fill = lru_cache(maxsize=_MOST_TEMPLATES)(self._compile)

    def write(self, context: Context, start: int, shape: Shape) -> str:
        """The text of one instruction."""
        return self._fill(shape)(context, start)

    def runs(self, module: SpirvModule) -> Iterator[tuple[list[int], Iterator[str]]]:
        """For each run of instructions: their first words' indexes, and their texts."""
        for starts, shapes in module.runs():
            yield starts, map(call, map(self._fill, shapes), repeat(module.context), starts)

    def _compile(self, shape: Shape) -> _Fill:
        pieces, size, literal = self._pieces(shape), shape.size, self._literal
        slots = [piece for piece in pieces if isinstance(piece, Slot)]
        literals = [slot for slot in slots if slot.form in ("string", "number")]
        if not literals and (short := _short_fill(pieces)):
            return short
        text = "".join("%s" if isinstance(p, Slot) else p.replace("%", "%%") for p in pieces)
        pick: Callable[[Sequence[object]], object] = itemgetter(*(slot.start for slot in slots))

        def fill(context: Context, start: int) -> str:
            values: list[object] = [*context.words[start : start + size]]
            for slot in literals:
                values[slot.start] = literal(read_operand(context, start, slot))
            return text % pick(values)

        return fill


def _short_fill(pieces: Pieces) -> _Fill | None:
    """Most instructions vary in four words or fewer, which an f-string writes faster than `%`."""
    texts, places = [""], []
    for piece in pieces:
        if isinstance(piece, Slot):
            places.append(piece.start)
            texts.append("")
        else:
            texts[-1] += piece
    match texts, places:
        case [a], []:
            return lambda context, at: a
        case [a, b], [i]:
            return lambda context, at: f"{a}{context.words[at + i]}{b}"
        case [a, b, c], [i, j]:
            return lambda context, at: f"{a}{(w := context.words)[at + i]}{b}{w[at + j]}{c}"
        case [a, b, c, d], [i, j, k]:
            return lambda context, at: (
                f"{a}{(w := context.words)[at + i]}{b}{w[at + j]}{c}{w[at + k]}{d}"
            )
        case [a, b, c, d, e], [i, j, k, n]:
            return lambda context, at: (
                f"{a}{(w := context.words)[at + i]}{b}{w[at + j]}{c}{w[at + k]}{d}{w[at + n]}{e}"
            )
    return None
