"""The list of upstreams. Adding an ecosystem or a release is one entry here."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gpuop.catalog.build import extract
from gpuop.catalog.build.origins import Git, Ours, Wheels
from gpuop.model import Table

Extract = Callable[[Path], Iterable[Table]]


class Source(NamedTuple):
    """One release: where its files are, and how they become tables."""

    release: str
    origin: Git | Wheels | Ours
    extract: Extract


class Upstream(NamedTuple):
    """An ecosystem. Releases run from oldest to newest, and the newest is the default."""

    sources: Sequence[Source]
    featured: Sequence[str]
    default: str | None = None
    relations: Callable[[Path], Mapping[str, Sequence[Any]]] | None = None


def _tags(repository: str, wanted: str, read: Extract, tags: str, parts: int = 9) -> list[Source]:
    """A release for each tag, named by the first `parts` numbers of the version in it.

    `VERSION=COMMIT` stands for a release that has no usable tag.
    """
    return [
        Source(
            ".".join(re.sub(r"^\D+|[+=].*", "", tag).split(".")[:parts]),
            Git(f"https://github.com/{repository}", tag.rpartition("=")[2], wanted),
            read,
        )
        for tag in tags.split()
    ]


def _cuda(release: str, runtime: str, cublas: str) -> Source:
    return Source(
        release,
        Wheels("https://developer.nvidia.com/cuda-toolkit", (runtime, cublas)),
        extract.cuda,
    )


UPSTREAMS = {
    "cubecl": Upstream(
        _tags(
            "tracel-ai/cubecl",
            r"crates/cubecl-ir/src/.*\.rs",
            extract.cubecl,
            "v0.5.0 v0.6.0 v0.7.0 v0.7.1 v0.8.0 v0.8.1 v0.9.0 v0.10.0 v0.11.0-pre.2",
        ),
        featured=("CmmaOpCode", "ArithmeticOpCode", "Builtin"),
        default="0.10.0",
    ),
    "cuda": Upstream(
        [
            _cuda("11.8", "nvidia-cuda-runtime-cu11==11.8.89", "nvidia-cublas-cu11==11.11.3.6"),
            _cuda("12.9", "nvidia-cuda-runtime-cu12==12.9.79", "nvidia-cublas-cu12==12.9.3.13"),
            _cuda("13.5", "nvidia-cuda-runtime==13.5.76", "nvidia-cublas==13.11.0.59"),
        ],
        featured=("CUresult", "cudaError", "cublasStatus_t"),
    ),
    "dxil": Upstream(
        # The 1.10 tags are previews.
        _tags(
            "microsoft/DirectXShaderCompiler",
            r"include/dxc/DXIL/DxilConstants\.h",
            extract.dxil,
            "v1.9.2607",
        ),
        featured=("OpCode", "ShaderKind"),
    ),
    "opencl": Upstream(
        _tags("KhronosGroup/OpenCL-Headers", r"CL/.*\.h", extract.opencl, "v2026.05.29"),
        featured=("cl_error",),
    ),
    "ptx": Upstream(
        [
            Source(
                "0.4.3",
                Git(
                    "https://github.com/jialunzhang-psu/ptx-90-parser",
                    "54ab7b4",
                    r"src/type/common\.rs",
                ),
                extract.ptx_parser,
            ),
            Source(
                "9.0",
                Ours("https://docs.nvidia.com/cuda/parallel-thread-execution/", "ptxas 13.0.88"),
                extract.ptx_isa,
            ),
        ],
        featured=("Op", "VectorOperand", "SpecialRegister"),
    ),
    "rspirv": Upstream(
        _tags(
            "gfx-rs/rspirv",
            r"rspirv/grammar/autogen_table\.rs",
            extract.rspirv,
            """v0.7.0 rspirv-0.8.0 rspirv-0.9.0+1.5.4 rspirv-0.10.0+1.5.4 rspirv-0.11.0+1.5.4
            rspirv-0.12.0 rspirv-0.13.0""",
        ),
        featured=("OperandKind",),
        default="0.11.0",
    ),
    "spirv": Upstream(
        _tags(
            "KhronosGroup/SPIRV-Headers",
            r"include/spirv/(spir-v\.xml|unified1/.*\.grammar\.json)",
            extract.spirv,
            """sdk-1.3.204.0 sdk-1.3.204.1 sdk-1.3.211.0 sdk-1.3.216.0 sdk-1.3.224.0 sdk-1.3.224.1
            sdk-1.3.231.0 sdk-1.3.231.1 sdk-1.3.236.0 sdk-1.3.239.0 sdk-1.3.243.0 sdk-1.3.246.0
            sdk-1.3.246.1 sdk-1.3.250.0 sdk-1.3.250.1 sdk-1.3.261.0 sdk-1.3.261.1
            vulkan-sdk-1.3.268.0 vulkan-sdk-1.3.275.0 vulkan-sdk-1.3.280.0 vulkan-sdk-1.3.283.0
            vulkan-sdk-1.3.290.0 vulkan-sdk-1.3.296.0 vulkan-sdk-1.4.304.0 vulkan-sdk-1.4.304.1
            vulkan-sdk-1.4.309.0 vulkan-sdk-1.4.313.0 vulkan-sdk-1.4.321.0 vulkan-sdk-1.4.328.0
            vulkan-sdk-1.4.328.1 vulkan-sdk-1.4.335.0 vulkan-sdk-1.4.341.0 vulkan-sdk-1.4.350.0
            vulkan-sdk-1.4.350.1 vulkan-sdk-1.4.357.0 v2026.08.0""",
        ),
        featured=("Op", "Capability", "SpvAmdShaderTrinaryMinmaxOp"),
        relations=extract.spirv_relations,
    ),
    "tensorrt": Upstream(
        # Tag v9.2.0 points at a commit of 8.6, so 9.2 comes from the branch release/9.2.
        _tags(
            "NVIDIA/TensorRT",
            r"include/[^/]*\.h",
            extract.tensorrt,
            """v8.6.1 v9.1.0 9.2=6d53e0c55545f1c50aedb9e0e1091ee6dee1577f v9.3.0
            v10.0.1 v10.1.0 v10.2.0 v10.3.0 v10.4.0 v10.5.0 v10.6.0
            v10.7.0 v10.8.0 v10.9.0 v10.10.0 v10.11 v10.12.0 v10.13.3 v10.14 v10.15 v10.16 v11.0
            v11.1""",
            parts=2,
        ),
        featured=("BuilderFlag", "DataType", "TripLimit"),
    ),
    "vulkan": Upstream(
        _tags(
            "KhronosGroup/Vulkan-Headers",
            r"registry/vk\.xml",
            extract.vulkan_tables,
            "v1.2.203 v1.3.302 v1.4.359",
        ),
        featured=("VkResult", "VkFormat", "VkStructureType"),
        relations=extract.vulkan_relations,
    ),
}
