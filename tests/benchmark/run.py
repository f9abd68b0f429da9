"""Paired whole-process CPU times and peak memory: `python tests/benchmark/run.py`.

It needs Linux with apt-get and micromamba, and keeps what it installs in .bench/.
"""

import argparse
import os
import statistics
import subprocess
from typing import NamedTuple

import inputs

# GNU time is small. Started straight from here, a process would inherit this one's peak memory.
TIME = ("/usr/bin/time", "-f", "%M", "-o")


class Job(NamedTuple):
    """Commands that are timed together."""

    commands: list
    stdin: object = os.devnull


def job(*command, stdin=os.devnull):
    return Job([command], stdin)


def execute(command, stdin):
    with open(stdin, "rb") as stream:  # noqa: PTH123
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=stream,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"exit {process.returncode}: {command}")
    return (usage.ru_utime + usage.ru_stime) * 1000


def cpu_ms(timed):
    return sum(execute(command, timed.stdin) for command in timed.commands)


def peak_mb(timed, folder):
    execute((*TIME, folder / "peak.txt", *timed.commands[0]), timed.stdin)
    return int((folder / "peak.txt").read_text().split()[-1]) / 1024


def report(title, cases, rounds, folder):
    print(f"\n| {title} | CPU ms | Against | CPU ms | Ratio | At most | Peak MB |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for name, ours, against, theirs, bound in cases:
        pairs = [(cpu_ms(ours), cpu_ms(theirs)) for _ in range(rounds + 1)][1:]
        own, other = (statistics.median(times) for times in zip(*pairs, strict=True))
        ratio = statistics.median(a / b for a, b in pairs)
        limit = "" if bound is None else f"{bound}{' MISSED' if ratio > bound else ''}"
        print(
            f"| {name} | {own:.0f} | {against} | {other:.0f} | {ratio:.2f} | {limit} "
            f"| {peak_mb(ours, folder):.0f} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    folder = inputs.PROJECT / ".bench"
    folder.mkdir(exist_ok=True)
    scripts, peers = inputs.install_gpuop(folder), inputs.install_peers(folder)
    libclc, shaders, ptx = inputs.libclc(folder), inputs.shaders(folder), inputs.curand(folder)
    keys = inputs.keys(folder, 100_000)

    def gpuop(*arguments, stdin=os.devnull):
        return job(scripts / "gpuop", *arguments, stdin=stdin)

    def batch(path):
        return gpuop("lookup", "Capability", "-", "--jsonl", stdin=path)

    empty = "empty Typer", job(scripts / "python", folder / "empty.py", "5345", "--json")
    query = '.operand_kinds[] | select(.kind == "Capability").enumerants[] | select(.value == 5345)'
    jq = "`jq` on the grammar", job(peers / "jq", query, inputs.grammar(folder))
    dis = "`spirv-dis`", job(peers / "spirv-dis", "--raw-id", libclc)
    each = [(peers / "spirv-dis", "--raw-id", file) for file in sorted(shaders.rglob("*.spv"))]
    lookup = "`lookup Capability 5345 --json`", gpuop("lookup", "Capability", "5345", "--json")
    cases = [
        (*lookup, *empty, 1.3),
        (*lookup, *jq, None),
        ("`lookup 5345 --json`", gpuop("lookup", "5345", "--json"), *empty, 2),
        ("`lookup Float64 --json`", gpuop("lookup", "Float64", "--json"), *empty, 2),
        ("`lookup 1 --json`, in nearly every table", gpuop("lookup", "1", "--json"), *empty, None),
        ("One Tab completion", gpuop("__complete", "lookup", "Capability", ":Vul"), *empty, 1.5),
        ("100,000 keys, `--jsonl`", batch(keys), *empty, 10),
        ("100,000 distinct misses", batch(inputs.misses(folder, 100_000)), *empty, 10),
        ("cuRAND `--stats`", gpuop("decode", ptx, "--stats"), *empty, 3),
        ("cuRAND `--jsonl`", gpuop("decode", ptx, "--jsonl"), *empty, 10),
        ("libclc `--stats`", gpuop("decode", libclc, "--stats"), *dis, 1.2),
        ("libclc `--asm`", gpuop("decode", libclc, "--asm"), *dis, 3),
        ("libclc `--jsonl`", gpuop("decode", libclc, "--jsonl"), *dis, 3),
        (
            f"{len(each)} shaders `--asm`",
            gpuop("decode", shaders, "--asm"),
            "`spirv-dis` on each",
            Job(each),
            0.5,
        ),
    ]
    report("Work", cases, rounds, folder)

    growth = [("1,000,000 keys", batch(inputs.keys(folder, 1_000_000)), "a tenth", batch(keys), 10)]
    for name, path, view in (
        ("cuRAND", ptx, "--stats"),
        ("cuRAND", ptx, "--jsonl"),
        ("libclc", libclc, "--stats"),
        ("libclc", libclc, "--asm"),
        ("shaders", shaders, "--asm"),
    ):
        large = gpuop("decode", inputs.tenfold(path, folder), view)
        growth.append((f"{name} `{view}`", large, "a tenth", gpuop("decode", path, view), 10))
    report("Ten times the input", growth, min(rounds, 3), folder)


if __name__ == "__main__":
    main()
