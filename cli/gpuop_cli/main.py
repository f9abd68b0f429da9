"""The process: its streams and signals, and how each kind of failure ends it."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

import typer

from gpuop.errors import GpuopError
from gpuop_cli.app import COMMANDS, build_app
from gpuop_cli.output import CANNOT_ANSWER, Output

_INTERRUPTED = 130


def main() -> None:
    """Run the command line and exit."""
    if hasattr(signal, "SIGPIPE"):
        # End quietly under `| head`, as other filters do.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: PTH123, SIM115
        elif name != "stdin" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = _INTERRUPTED
    except OSError as error:
        # The library reports its own files, so this is stdout or stderr. Python would try to
        # flush them again as it exits.
        with suppress(OSError):
            print(f"error: cannot write the output: {error.strerror}", file=sys.stderr, flush=True)
        os._exit(CANNOT_ANSWER)
    sys.exit(code)


def run(arguments: Sequence[str]) -> int:
    """Run a command line and give its exit code."""
    if arguments and arguments[0] == "__complete":
        from gpuop_cli.complete import complete

        print("\n".join(complete(arguments[1:])))
        return 0
    output = Output()
    # Known before the arguments are parsed, so that a usage error leaves valid JSON too.
    output.json = "--json" in arguments and "--help" not in arguments
    command = arguments[0] if arguments and arguments[0] in COMMANDS else None
    try:
        code = typer.main.get_command(build_app(command)).main(
            list(arguments) or ["--help"], "gpuop", standalone_mode=False, obj=output
        )
    except typer.TyperException as error:
        output.fail(CANNOT_ANSWER, error.format_message())
        output.say("help", f"gpuop {command} --help" if command else "gpuop --help")
    except GpuopError as error:
        output.error(error)
    except MemoryError:
        output.fail(CANNOT_ANSWER, "out of memory")
    else:
        output.code = max(output.code, code or 0)
    output.close()
    return output.code
