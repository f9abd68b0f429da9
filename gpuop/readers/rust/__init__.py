"""Rust source, on tree-sitter-rust."""
