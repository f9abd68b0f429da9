"""The options that several commands share."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON array of records.")]
Jsonl = Annotated[bool, typer.Option("--jsonl", help="Print one JSON record a line.")]
From = Annotated[
    list[str] | None,
    typer.Option(
        "--from", metavar="PATH", help="Use the tables in this source file or folder. Repeatable."
    ),
]
Include = Annotated[
    list[str] | None,
    typer.Option("-I", "--include", metavar="DIR", help="Look for C and C++ includes here."),
]
Define = Annotated[
    list[str] | None,
    typer.Option("-D", "--define", metavar="NAME[=VALUE]", help="Define a C and C++ macro."),
]
Markdown = Annotated[bool, typer.Option("--markdown", help="Print a table for a pull request.")]


def at_most_one(**given: object) -> None:
    """Refuse options that exclude each other."""
    names = [f"--{name}" for name, value in given.items() if value]
    if len(names) > 1:
        raise typer.TyperException(f"{' and '.join(names)} cannot be used together")
