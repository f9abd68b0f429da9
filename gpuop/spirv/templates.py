"""Turning instructions into text quickly, with one format string for each shape."""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from gpuop.spirv.context import Context
from gpuop.spirv.module import SpirvModule, SpirvOperand, read_operand
from gpuop.spirv.shapes import Shape, Slot

# A line, in order: fixed text, and the operands whose values differ between instructions.
Pieces = Sequence[str | Slot]
_Fill = Callable[[Context, int], str]


class Style(NamedTuple):
    """How to write instructions.

    `pieces` lays out a shape. Ids and integers are then written in decimal, and strings and
    typed constants by `literal`.
    """

    pieces: Callable[[Shape], Pieces]
    literal: Callable[[SpirvOperand], str]

    def write(self, context: Context, start: int, shape: Shape) -> str:
        """The text of one instruction."""
        return self._fill(shape)(context, start)

    def lines(self, module: SpirvModule) -> Iterator[tuple[int, str]]:
        """The byte offset and the text of each instruction."""
        context, key = module.context, self.pieces
        for start, shape in module.shapes():
            yield start * 4, (shape.templates.get(key) or self._fill(shape))(context, start)

    def _fill(self, shape: Shape) -> _Fill:
        if self.pieces not in shape.templates:
            shape.templates[self.pieces] = _compile(self.pieces(shape), shape.size, self.literal)
        fill: _Fill = shape.templates[self.pieces]
        return fill


def _compile(pieces: Pieces, size: int, literal: Callable[[SpirvOperand], str]) -> _Fill:
    slots = [piece for piece in pieces if isinstance(piece, Slot)]
    text = "".join(
        "%s" if isinstance(piece, Slot) else piece.replace("%", "%%") for piece in pieces
    )
    if not slots:
        return lambda context, start: text % ()
    if all(slot.form not in ("string", "number") for slot in slots):
        pick = itemgetter(*(slot.start for slot in slots))
        return lambda context, start: text % pick(context.words[start : start + size])

    def fill(context: Context, start: int) -> str:
        return text % tuple(
            literal(read_operand(context, start, slot))
            if slot.form in ("string", "number")
            else context.words[start + slot.start]
            for slot in slots
        )

    return fill
