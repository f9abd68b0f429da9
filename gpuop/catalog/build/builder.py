"""Building one ecosystem's files."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from gpuop.catalog.build import write
from gpuop.catalog.build.upstreams import Upstream
from gpuop.errors import InputError


def build(name: str, upstream: Upstream, places: Sequence[Path]) -> dict[str, str]:
    """The text of each of an ecosystem's files, by file name, from local copies of its upstream."""
    default = upstream.default or upstream.sources[-1].release
    texts = {}
    tables = {}
    for source in upstream.sources:
        with TemporaryDirectory() as folder:
            release = source.origin.export(source.release, places, Path(folder))
            tables[release] = list(source.extract(Path(folder)))
            if not tables[release]:
                raise InputError(f"{name} {source.release} gave no tables")
            if upstream.relations and source.release == default:
                texts[f"{name}.json"] = write.relations_text(upstream.relations(Path(folder)))
    texts[f"{name}.tsv"] = write.ecosystem_text(default, upstream.featured, tables)
    return texts
