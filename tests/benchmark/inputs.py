"""The benchmark's inputs and peers, installed from package registries into one folder."""

import random
import subprocess
import sys
import zipfile
from pathlib import Path

import gpuop

PROJECT = Path(__file__).parents[2]
EMPTY_COMMAND = """import json
import typer

app = typer.Typer()


@app.command()
def main(key: str, as_json: bool = typer.Option(False, "--json")):
    print(json.dumps([{"key": key}]))


app()
"""


def run(*command, cwd=None):
    subprocess.run([str(part) for part in command], cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def pip(*arguments):
    run(sys.executable, "-m", "pip", *arguments, "--quiet")


def install_gpuop(folder):
    """A fresh install of the checkout, compiled as a user's would be. Gives its bin folder."""
    python = folder / "venv/bin/python"
    if not python.exists():
        run(sys.executable, "-m", "venv", folder / "venv")
    run(python, "-m", "pip", "install", "--quiet", PROJECT)
    (folder / "empty.py").write_text(EMPTY_COMMAND)
    return python.parent


def install_peers(folder):
    """spirv-dis and jq from conda-forge. Gives their bin folder."""
    prefix = folder / "peers"
    if not prefix.exists():
        run(
            "micromamba",
            "create",
            "-qy",
            "-p",
            prefix,
            "-c",
            "conda-forge",
            "spirv-tools=2026.4",
            "jq",
        )
    return prefix / "bin"


def grammar(folder):
    """SPIR-V's core grammar, apart from the peers because it would downgrade spirv-tools."""
    prefix = folder / "headers"
    if not prefix.exists():
        run("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "spirv-headers")
    return prefix / "include/spirv/unified1/spirv.core.grammar.json"


def libclc(folder):
    module = folder / "libclc/usr/lib/clc/spirv64-mesa3d-.spv"
    if not module.exists():
        run("apt-get", "download", "libclc-15", cwd=folder)
        run("dpkg", "-x", next(folder.glob("libclc-15*.deb")), folder / "libclc")
    return module


def shaders(folder):
    target = folder / "shaders"
    if not target.exists():
        pip("download", "--no-deps", "-d", folder, "grilly==0.3.0.20260207103851")
        with zipfile.ZipFile(next(folder.glob("grilly-*.whl"))) as wheel:
            wheel.extractall(target, [name for name in wheel.namelist() if name.endswith(".spv")])
    return target


def curand(folder):
    ptx = folder / "libcurand.so.64.sm_75.ptx"
    if not ptx.exists():
        packages = ("nvidia-cuda-cuobjdump==13.5.76", "nvidia-curand==10.4.5.76")
        pip("install", "--no-deps", "--target", folder / "cuda", *packages)
        root = folder / "cuda/nvidia/cu13"
        run(root / "bin/cuobjdump", "-xptx", ptx.name, root / "lib/libcurand.so.10", cwd=folder)
    return ptx


def keys(folder, count):
    """Capability numbers and names, as a log would repeat them."""
    known = [str(key) for v in gpuop.table("Capability") for key in (v.name, v.value)]
    path = folder / f"keys-{count}.txt"
    path.write_text("".join(f"{key}\n" for key in random.Random(1).choices(known, k=count)))
    return path


def misses(folder, count):
    """Distinct numbers, nearly all of them unassigned."""
    path = folder / f"misses-{count}.txt"
    path.write_text("".join(f"{key}\n" for key in range(count)))
    return path


def tenfold(source, folder):
    """An input ten times over. A SPIR-V module keeps one header."""
    target = folder / f"tenfold-{source.name}"
    if source.is_dir():
        for copy in range(10):
            for index, file in enumerate(sorted(source.rglob("*.spv"))):
                (target / str(copy)).mkdir(parents=True, exist_ok=True)
                (target / str(copy) / f"{index}.spv").write_bytes(file.read_bytes())
    else:
        data = source.read_bytes()
        target.write_bytes(data + data[20 if source.suffix == ".spv" else 0 :] * 9)
    return target
