"""Writing small SPIR-V modules word by word, with the numbers of the specification."""

import struct


def string(text):
    data = text.encode() if isinstance(text, str) else text
    data += b"\0" * (4 - len(data) % 4)
    return struct.unpack(f"<{len(data) // 4}I", data)


def op(opcode, *operands):
    return [(len(operands) + 1) << 16 | opcode, *operands]


def module(*instructions, version=0x10600):
    words = [0x07230203, version, 0, 100, 0, *(word for i in instructions for word in i)]
    return struct.pack(f"<{len(words)}I", *words)


def words_of(data):
    return struct.unpack(f"<{len(data) // 4}I", data)


SHADER = op(17, 1)
NOP = op(0)
