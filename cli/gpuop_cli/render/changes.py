"""Drawing changes: as a table, as Markdown, and as GitHub Actions annotations."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from gpuop_cli.output import safe
from gpuop_cli.render.sheet import Column, show
from gpuop_cli.render.tables import place


def show_changes(records: Sequence[Any]) -> None:
    columns = [
        Column("table", "table", "cyan", heading=True),
        Column("change", "change"),
        Column("name", "name", "bold"),
        Column("breaks", _breaks, "red"),
        Column("detail", _detail, prose=True),
        Column("where", place),
    ]
    show(columns, records)


def show_markdown(records: Sequence[Any]) -> None:
    print("\n".join(_markdown(records)))


def _breaks(record: Any) -> str:
    return "ignored" if record.get("ignored") else "yes" if record["breaking"] else "no"


def _detail(record: Any) -> str:
    old, new = record["old"], record["new"]
    text = {
        "added": "" if new is None else f"is {new}",
        "removed": "" if old is None else f"was {old}",
        "renumbered": f"{old} -> {new}",
        "renamed": f"now {new}" + ("" if record["breaking"] else ", with the old name as an alias"),
        "aliased": f"alias of {new}",
        "fields-changed": f"({old}) -> ({new})",
    }.get(record["change"], "")
    if record["now_means"] and record["change"] != "renamed":
        text += f"; {old} now means {record['now_means']}"
    return text


def _markdown(records: Sequence[Any]) -> Iterator[str]:
    if not records:
        yield "No changes."
        return
    yield "| Table | Change | Name | Breaks | Detail | Where |"
    yield "|---|---|---|---|---|---|"
    for record in records:
        table, name, detail, where = map(
            _code, (record["table"], record["name"], _detail(record), place(record))
        )
        yield f"| {table} | {record['change']} | {name} | {_breaks(record)} | {detail} | {where} |"


def _code(text: str | None) -> str:
    """A code span, in which Markdown reads nothing but the bar that ends a cell."""
    if not text:
        return ""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    gap = " " if "`" in text else ""
    return fence + gap + safe(text).replace("|", "\\|") + gap + fence


def annotation(level: str, message: str, file: str | None, line: int | None, title: str) -> str:
    """A workflow command that GitHub shows beside the line."""
    workspace = os.environ.get("GITHUB_WORKSPACE") or Path.cwd()
    inside = file and Path(os.path.abspath(file)).is_relative_to(workspace)  # noqa: PTH100
    path = Path(os.path.relpath(file, workspace)).as_posix() if file and inside else file
    settings = {"file": path, "line": line, "title": title}
    written = (f"{key}={_escaped(str(value), '%:,')}" for key, value in settings.items() if value)
    return f"::{level} {','.join(written)}::{_escaped(message, '%')}"


def change_annotation(record: Any, fails: bool) -> str:
    subject = ".".join(filter(None, (record["table"], record["name"])))
    message = f"{subject} {record['change']}: {_detail(record)}".removesuffix(": ")
    level = "error" if fails else "notice"
    return annotation(level, message, record["file"], record["line"], f"gpuop: {record['change']}")


def _escaped(text: str, special: str) -> str:
    return safe("".join(f"%{ord(c):02X}" if c in special + "\r\n" else c for c in text))
