"""A table of text. No name is ever cut, and no cell is ever read as markup."""

import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from gpuop_cli.output import safe

# Rich takes about a third of a second for a thousand rows.
_MOST_RICH_ROWS = 1500
_NARROWEST_PROSE = 16
_EMPTY = "-"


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


def show(
    columns: Sequence[Column], records: Iterable[Any], note: str | None = None, stack: bool = False
) -> None:
    """Draw records. A column that is empty in every row is left out.

    A table that is too wide for the terminal becomes plain lines or, with `stack`, a block a row.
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
    if len(rows) <= _MOST_RICH_ROWS and _least_width(body) <= shutil.get_terminal_size().columns:
        _rich(body)
    elif stack:
        for first, *rest in zip(*(texts for _, texts in body), strict=True):
            _console().print(first, style="bold", soft_wrap=True)
            show_facts(
                (column.title, text) for (column, _), text in zip(body[1:], rest, strict=True)
            )
    else:
        _plain(body)


def show_facts(facts: Iterable[tuple[str, str]]) -> None:
    """Draw labelled lines under a table."""
    lines = [(label, safe(text)) for label, text in facts]
    width = max((len(label) for label, _ in lines), default=0)
    sys.stdout.write("".join(f"  {label:<{width}}  {text}\n" for label, text in lines))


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
    sys.stdout.write("".join("  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True)))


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
