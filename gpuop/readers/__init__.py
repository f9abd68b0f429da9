"""Readers, which turn source files into tables: for the catalog's builder and for `--from`."""
