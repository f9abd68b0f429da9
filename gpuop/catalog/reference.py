"""The five reference tables: their short names, and descriptions in our own words."""

from dataclasses import replace

from gpuop.model import Table

SHORT_NAMES = {
    "cubecl.CmmaOpCode": ("CmmaOpCode", "Cmma"),
    "spirv.SpvAmdShaderTrinaryMinmaxOp": ("SpvAmdShaderTrinaryMinmaxOp", "SpvAmd"),
    "rspirv.OperandKind": ("OperandKind",),
    "ptx.VectorOperand": ("VectorOperand",),
    "tensorrt.TripLimit": ("TripLimit",),
}

_TABLES = {
    "cubecl.CmmaOpCode": "CubeCL's operations on cooperative matrices",
    "spirv.SpvAmdShaderTrinaryMinmaxOp": "AMD's minimum, maximum and median of three operands",
    "rspirv.OperandKind": "The sorts of operand that rspirv tells apart in SPIR-V",
    "ptx.VectorOperand": "A PTX operand list in braces, by its width",
    "tensorrt.TripLimit": "What ends a TensorRT loop",
}

_VARIANTS = {
    "cubecl.CmmaOpCode": {
        "Fill": "Set every element of a fragment to one value",
        "Load": "Read a fragment from strided memory",
        "Execute": "Multiply two fragments and add a third",
        "Store": "Write a fragment to strided memory",
        "Cast": "Convert a fragment's elements to another type",
        "RowIndex": "The matrix row of an element that a lane holds",
        "ColIndex": "The matrix column of an element that a lane holds",
        "LoadMatrix": "Read matrix tiles into registers, as PTX's ldmatrix does",
        "StoreMatrix": "Write matrix tiles from registers, as PTX's stmatrix does",
        "ExecuteManual": "Multiply and add matrices whose registers the kernel lays out itself",
        "ExecuteScaled": "As ExecuteManual, with scale factors on the two inputs",
    },
    "spirv.SpvAmdShaderTrinaryMinmaxOp": {
        f"{letter}{operation}3AMD": f"The {result} of three {operands}"
        for operation, result in (("Min", "smallest"), ("Max", "largest"), ("Mid", "median"))
        for letter, operands in (
            ("F", "floats"),
            ("U", "unsigned integers"),
            ("S", "signed integers"),
        )
    },
    "rspirv.OperandKind": {
        "ImageOperands": "Mask of the optional arguments of an image access",
        "FPFastMathMode": "Mask of the shortcuts allowed in float arithmetic",
        "SelectionControl": "Mask of hints on flattening a branch",
        "LoopControl": "Mask of hints on unrolling and pipelining a loop",
        "FunctionControl": "Mask of hints on a function's inlining and side effects",
        "MemorySemantics": "Mask of the ordering and the storage that a barrier or atomic covers",
        "MemoryAccess": "Mask of the options of a load, store or copy",
        "KernelProfilingInfo": "Mask of the profiling data to capture for an event",
        "RayFlags": "Mask that steers how a ray is traced",
        "FragmentShadingRate": "Mask of how many pixels one fragment covers",
        "SourceLanguage": "The language that a module was compiled from",
        "ExecutionModel": "The pipeline stage of an entry point",
        "AddressingModel": "Whether pointers are logical or physical, and how wide",
        "MemoryModel": "The memory consistency rules that a module follows",
        "ExecutionMode": "A setting of an entry point, such as its workgroup size",
        "StorageClass": "The sort of memory that a variable lives in",
        "Dim": "The dimensionality of an image",
        "SamplerAddressingMode": "What a sampler does with coordinates past the edge",
        "SamplerFilterMode": "How a sampler blends neighbouring texels",
        "ImageFormat": "The texel format that an image type declares",
        "ImageChannelOrder": "The order of the channels of an OpenCL image",
        "ImageChannelDataType": "The data type of the channels of an OpenCL image",
        "FPRoundingMode": "The direction in which a float result is rounded",
        "LinkageType": "Whether a symbol is imported or exported",
        "AccessQualifier": "Whether an image or pipe is read, written or both",
        "FunctionParameterAttribute": "A promise about a parameter or return value",
        "Decoration": "An annotation on an id or a struct member",
        "BuiltIn": "A variable that the pipeline provides or consumes",
        "Scope": "The set of invocations that an operation spans",
        "GroupOperation": "Whether a group instruction reduces or scans",
        "KernelEnqueueFlags": "When a child kernel may start",
        "Capability": "A feature that a module declares it uses",
        "RayQueryIntersection": "Selects a ray query's candidate or committed hit",
        "RayQueryCommittedIntersectionType": "What a ray query's committed hit struck",
        "RayQueryCandidateIntersectionType": "What a ray query's candidate hit struck",
        "IdResultType": "The id of the type of an instruction's result",
        "IdResult": "The id that an instruction defines",
        "IdMemorySemantics": "The id of an integer that holds a MemorySemantics mask",
        "IdScope": "The id of an integer that holds a Scope",
        "IdRef": "An id that another instruction defines",
        "LiteralInteger": "An integer written in the instruction",
        "LiteralString": "UTF-8 text, ended by NUL and padded to whole words",
        "LiteralContextDependentNumber": "A number whose width and form come from its type",
        "LiteralExtInstInteger": "The number of an instruction in an extended set",
        "LiteralSpecConstantOpInteger": "The opcode that OpSpecConstantOp applies",
        "PairLiteralIntegerIdRef": "An integer, then an id, as in a switch case",
        "PairIdRefLiteralInteger": "An id, then an integer, as in a struct and its member",
        "PairIdRefIdRef": "Two ids, as in a phi's value and its block",
    },
    "ptx.VectorOperand": {
        "Vector1": "One operand in braces",
        "Vector2": "Two operands in braces",
        "Vector3": "Three operands in braces",
        "Vector4": "Four operands in braces",
        "Vector8": "Eight operands in braces",
    },
    "tensorrt.TripLimit": {
        "kCOUNT": "The loop runs as many times as an integer scalar says",
        "kWHILE": "The loop runs until a boolean scalar turns false",
    },
}


def described(table: Table) -> Table:
    """The table with our descriptions, if it is a reference table."""
    if table.id not in _TABLES:
        return table
    texts = _VARIANTS[table.id]
    variants = tuple(variant._replace(description=texts.get(variant.name)) for variant in table)
    return replace(table, variants=variants, description=_TABLES[table.id])
