"""The `gpuop` command."""
