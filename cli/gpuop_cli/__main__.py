"""`python -m gpuop_cli`."""

from gpuop_cli.main import main

main()
