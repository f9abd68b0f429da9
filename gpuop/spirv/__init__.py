"""Decoding SPIR-V modules."""
