"""Offline answers about GPU opcode tables. `__all__` is the public API; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "Change",
    "CmmaOpCode",
    "Ecosystem",
    "Field",
    "GpuopError",
    "InputError",
    "InstructionWord",
    "Location",
    "Mask",
    "Match",
    "NotFoundError",
    "Operand",
    "OperandKind",
    "ParseError",
    "Problem",
    "PtxInstruction",
    "PtxModule",
    "PtxOperand",
    "Remark",
    "Requirement",
    "Severity",
    "Sources",
    "Span",
    "SpirvInstruction",
    "SpirvModule",
    "SpirvOperand",
    "SpvAmdShaderTrinaryMinmaxOp",
    "Table",
    "TableError",
    "Token",
    "TokenStream",
    "TripLimit",
    "Variant",
    "Vector1",
    "Vector2",
    "Vector3",
    "Vector4",
    "Vector8",
    "VectorOperand",
    "check",
    "decode_bytes",
    "decode_file",
    "decode_mask",
    "decode_word",
    "diff",
    "disassemble",
    "ecosystems",
    "fingerprint",
    "lock",
    "lookup",
    "parse_ptx_instruction",
    "read_sources",
    "search",
    "table",
    "tables",
    "to_enum",
    "type_hash",
]

if TYPE_CHECKING:
    from gpuop._exports import *
else:
    # The command imports single modules of this package, and must not pay for all the others.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'gpuop' has no attribute {name!r}")
        return getattr(import_module("gpuop._exports"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
