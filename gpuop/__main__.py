"""`python -m gpuop`: the one place where this package names the command."""

from gpuop_cli.main import main

main()
