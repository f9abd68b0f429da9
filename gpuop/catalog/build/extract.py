"""For each ecosystem: which files of a release the readers get, and what the tables are called."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from gpuop.errors import InputError
from gpuop.model import Table, short_name
from gpuop.ptx import isa
from gpuop.readers import grammar, vulkan
from gpuop.readers.registry import parse_xml
from gpuop.readers.sources import read_sources

_SPIRV_REGISTRY = "include/spirv/spir-v.xml"
_VULKAN_REGISTRY = "registry/vk.xml"


def _read(paths: Iterable[Path], wanted: Callable[[str], bool] = lambda _: True) -> list[Table]:
    """The wanted tables, without their upstream's sentences. One that is unreadable is an error."""
    reading = read_sources(sorted(paths))
    for problem in reading.problems:
        if problem.table is None or wanted(problem.table):
            raise InputError(str(problem))
    return [
        replace(table, variants=tuple(v._replace(description=None) for v in table))
        for table in reading.tables
        if wanted(table.name)
    ]


def _renamed(table: Table, name: str, *aliases: str) -> Table:
    return replace(table, name=name, aliases=(table.name, *table.aliases, *aliases))


def _rust_enums(path: Path, wanted: Callable[[str], bool]) -> Iterator[Table]:
    for table in _read([path], lambda name: wanted(short_name(name))):
        yield replace(table, name=short_name(table.name), aliases=())


def spirv(root: Path) -> Iterable[Table]:
    return _read([*root.glob("include/spirv/unified1/*.grammar.json"), root / _SPIRV_REGISTRY])


def spirv_relations(root: Path) -> dict[str, list[Any]]:
    return grammar.reserved_ranges(parse_xml(root / _SPIRV_REGISTRY))


def rspirv(root: Path) -> Iterable[Table]:
    for table in _rust_enums(root / "rspirv/grammar/autogen_table.rs", "OperandKind".__eq__):
        yield _renamed(table, table.name, "rspirv::grammar::OperandKind")


def cubecl(root: Path) -> Iterable[Table]:
    for table in _rust_enums(root / "crates/cubecl-ir", lambda _: True):
        if table.name.endswith("OpCode") or not any(variant.fields for variant in table):
            yield table


def ptx_parser(root: Path) -> Iterable[Table]:
    return _rust_enums(root / "src/type/common.rs", "VectorOperand".__eq__)


def ptx_isa(root: Path) -> Iterable[Table]:
    return isa.tables()


def tensorrt(root: Path) -> Iterable[Table]:
    tables = _read(root.glob("include/*.h"))
    core = {short_name(table.name) for table in tables if table.name.startswith("nvinfer1::")}
    for table in tables:
        # A parser's enum keeps its namespace where nvinfer1 has one of the same name.
        clashes = short_name(table.name) in core and not table.name.startswith("nvinfer1::")
        yield table if clashes else _renamed(table, short_name(table.name))


def vulkan_tables(root: Path) -> Iterable[Table]:
    return _read([root / _VULKAN_REGISTRY])


def vulkan_relations(root: Path) -> dict[str, list[Any]]:
    return vulkan.capability_enablers(parse_xml(root / _VULKAN_REGISTRY))


def cuda(root: Path) -> Iterable[Table]:
    headers = [root / name for name in ("cuda.h", "driver_types.h", "library_types.h")]
    for table in (*_read(headers), *_read([root / "cublas_api.h"], "cublasStatus_t".__eq__)):
        # Nobody knows CUresult by its tag, cudaError_enum.
        tagged = table.name.endswith("_enum") and table.aliases
        yield _renamed(table, table.aliases[0]) if tagged else table


def opencl(root: Path) -> Iterable[Table]:
    return _read(root.glob("CL/*.h"), "cl_error".__eq__)


def dxil(root: Path) -> Iterable[Table]:
    prefix = "hlsl::DXIL::"
    for table in _read(root.rglob("DxilConstants.h"), lambda name: name.startswith(prefix)):
        yield _renamed(table, table.name.removeprefix(prefix))
