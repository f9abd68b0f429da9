"""Rebuilding the catalog's files from local copies of the upstreams."""
