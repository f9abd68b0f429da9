"""A table of text. No name is ever cut, and no cell is ever read as markup."""

import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from gpuop_cli.output import safe
from gpuop_cli.render.colours import BOLD, paint, wants_colour

# Rich takes about a third of a second for a thousand rows.
_MOST_RICH_ROWS = 1500
_NARROWEST_PROSE = 12
_EMPTY = "-"
_GAP = "  "
_DEEPER = 4


class Column(NamedTuple):
    """A column, and how to get its cell from a record."""

    title: str
    cell: Callable[[Any], object] | str
    """A key of the record, or a function of it."""
    style: str = ""
    number: bool = False
    prose: bool = False
    """On a terminal, it may wrap between words."""
    heading: bool = False
    """On a terminal, it moves to the title if all rows agree on it."""


def cell_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    return "" if value is None else safe(str(value))


def show(columns: Sequence[Column], records: Iterable[Any], note: str | None = None) -> None:
    """Draw records. A column that is empty in every row is left out.

    A table that is too wide for the terminal loses its borders, or else becomes a block a row.
    """
    rows = list(records)
    cells = [
        [cell_text(row.get(c.cell) if isinstance(c.cell, str) else c.cell(row)) for row in rows]
        for c in columns
    ]
    filled = [(column, texts) for column, texts in zip(columns, cells, strict=True) if any(texts)]
    if not filled:
        return
    if not sys.stdout.isatty():
        _plain(filled)
        return
    shared = [pair for pair in filled if pair[0].heading and len(set(pair[1])) == 1]
    body = [pair for pair in filled if pair not in shared]
    if title := " ".join(texts[0] for _, texts in shared):
        _console().print(f"{title}: {safe(note)}" if note else title, style="bold")
    room = shutil.get_terminal_size().columns
    if len(rows) <= _MOST_RICH_ROWS and _least_width(body) <= room:
        _rich(body)
    elif len(rows) > _MOST_RICH_ROWS or sum(_width(*pair) + len(_GAP) for pair in body) <= room:
        _plain(body)
    else:
        _blocks(body)


def show_facts(facts: Iterable[tuple[str, str]]) -> None:
    """Draw labelled lines under a table."""
    lines = [(label, safe(text)) for label, text in facts]
    width = max((len(label) for label, _ in lines), default=0)
    for label, text in lines:
        sys.stdout.write(_hanging(f"  {label:<{width}}{_GAP}", text) + "\n")


def _hanging(start: str, text: str) -> str:
    """A labelled line, which on a terminal breaks only between words."""
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    if len(start + text) <= room:
        return start + text
    from textwrap import wrap

    fits = len(start) + max(map(len, text.split()), default=0) <= room
    indent = " " * (len(start) if fits else _DEEPER)
    lines = wrap(text, max(1, room - len(indent)), break_long_words=False, break_on_hyphens=False)
    return (start if fits else f"{start.rstrip()}\n{indent}") + f"\n{indent}".join(lines)


_Filled = list[tuple[Column, list[str]]]


def _width(column: Column, texts: list[str]) -> int:
    return max(len(column.title), *map(len, texts))


def _unbroken_width(column: Column, texts: list[str]) -> int:
    """The width below which something in a column would be cut."""
    if not column.prose:
        return _width(column, texts)
    longest_word = max(len(word) for text in (column.title, *texts) for word in text.split())
    return max(longest_word, min(_NARROWEST_PROSE, _width(column, texts)))


def _least_width(filled: _Filled) -> int:
    return sum(_unbroken_width(*pair) + len(" | ") for pair in filled) + 1


def _plain(filled: _Filled) -> None:
    padded = []
    for column, texts in filled:
        width = _width(column, texts)
        pad = str.rjust if column.number else str.ljust
        padded.append([pad(text or _EMPTY, width) for text in (column.title, *texts)])
    sys.stdout.write("".join(_GAP.join(row).rstrip() + "\n" for row in zip(*padded, strict=True)))


def _blocks(filled: _Filled) -> None:
    """Each row's name on a line of its own, and its other cells below it."""
    named = next((pair for pair in filled if pair[0].style == "bold"), filled[0])
    for row, name in enumerate(named[1]):
        print(paint(name or _EMPTY, BOLD, wants_colour()))
        show_facts((c.title, texts[row]) for c, texts in filled if c is not named[0] and texts[row])


def _console() -> Any:
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def _rich(filled: _Filled) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    console = _console()
    spare = console.width - _least_width(filled)
    table = Table(box=box.ROUNDED, border_style="dim")
    for column, texts in filled:
        width = _unbroken_width(column, texts)
        growth = max(0, min(spare, _width(column, texts) - width))
        spare -= growth
        table.add_column(
            column.title,
            style=column.style,
            justify="right" if column.number else "left",
            width=width + growth,
            overflow="fold",
        )
    for row in zip(*(texts for _, texts in filled), strict=True):
        table.add_row(*map(Text, row))
    console.print(table)
