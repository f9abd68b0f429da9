"""`python -m gpuop_cli.rebuild ECOSYSTEM FOLDER...`: rebuilding the catalog."""

from pathlib import Path
from typing import Annotated

import typer

from gpuop.catalog.build.builder import build
from gpuop.catalog.build.upstreams import UPSTREAMS
from gpuop.catalog.store import DATA
from gpuop.errors import GpuopError


def rebuild(
    ecosystem: Annotated[str, typer.Argument(help=f"One of {', '.join(UPSTREAMS)}.")],
    folders: Annotated[list[Path], typer.Argument(help="A git clone, or unpacked packages.")],
    output: Annotated[Path, typer.Option("--output", "-o", file_okay=False, exists=True)] = DATA,
) -> None:
    """Rebuild an ecosystem's catalog files. The upstream is only read."""
    if ecosystem not in UPSTREAMS:
        raise typer.BadParameter(f"choose from {', '.join(UPSTREAMS)}", param_hint="ECOSYSTEM")
    try:
        texts = build(ecosystem, UPSTREAMS[ecosystem], folders)
    except GpuopError as error:
        raise typer.BadParameter(str(error), param_hint="FOLDERS") from error
    for name, text in texts.items():
        (output / name).write_bytes(text.encode())
        typer.echo(f"wrote {output / name}", err=True)


if __name__ == "__main__":
    typer.run(rebuild)
