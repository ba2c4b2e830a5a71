#!/usr/bin/env python3
"""Builds the archives of a release, each with its checksum beside it.

It needs rustup, a C compiler, Git and Python 3.11. Linux and Windows are built on any Linux
machine, with Zig's C compiler, which it installs under target/. macOS is built on a Mac.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import venv
from pathlib import Path

import licences

TARGETS = {
    "linux-x86_64": "x86_64-unknown-linux-musl",
    "linux-aarch64": "aarch64-unknown-linux-musl",
    "windows-x86_64": "x86_64-pc-windows-gnu",
    "macos-arm64": "aarch64-apple-darwin",
    "macos-x86_64": "x86_64-apple-darwin",
}
CROSS_COMPILER = ["cargo-zigbuild==0.24.1", "ziglang==0.15.2"]
PROGRAMS = ["connect4", "connect4-bots"]
PAPERS = ["README.md", "CHANGELOG.md", "LICENSE", "docs", "deploy", "bots/examples"]

SOURCE = Path(__file__).resolve().parent.parent
BUILDS = Path(os.environ.get("CARGO_TARGET_DIR", SOURCE / "target")).resolve()
TOOLS = BUILDS / "cross-compiler"


def run(*command: str | Path, **variables: str) -> None:
    subprocess.run(command, cwd=SOURCE, env=os.environ | variables, check=True)


def compile_for(targets: list[str]) -> None:
    """All at once, since the last step of each keeps only one core busy."""
    run("rustup", "target", "add", *targets)
    flags = ["--release", "--locked", "--config=profile.release.strip=true"]
    flags += [f"--target={target}" for target in targets]
    if sys.platform == "darwin":
        run("cargo", "build", *flags)
        return
    venv.create(TOOLS, with_pip=True, symlinks=True)
    run(TOOLS / "bin/pip", "install", "--quiet", "--disable-pip-version-check", *CROSS_COMPILER)
    run("cargo", "zigbuild", *flags, PATH=f"{TOOLS / 'bin'}:{os.environ['PATH']}")


def gather(target: str, folder: Path) -> None:
    """Fills a new folder with what the archive holds."""
    folder.mkdir()
    for program in PROGRAMS:
        name = f"{program}.exe" if "windows" in target else program
        shutil.copy(BUILDS / target / "release" / name, folder)
    # Only what Git keeps, since a working folder may hold a .env with secrets.
    kept = subprocess.check_output(["git", "ls-files", "-z", *PAPERS], cwd=SOURCE, text=True)
    for name in filter(None, kept.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SOURCE / name, folder / name)
    (folder / "THIRD-PARTY.txt").write_text(licences.of(SOURCE, target, TOOLS), encoding="utf-8")
    shutil.copy(licences.of_rust(), folder / "THIRD-PARTY-RUST.html")


def owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """Unpacked by root, the files would otherwise belong to whoever has the builder's number."""
    mode = 0o755 if entry.mode & 0o100 else 0o644
    return entry.replace(uid=0, gid=0, uname="root", gname="root", mode=mode, deep=False)


def pack(folder: Path, target: str, into: Path) -> Path:
    if "windows" in target:
        return Path(shutil.make_archive(str(into / folder.name), "zip", folder.parent, folder.name))
    archive = into / f"{folder.name}.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(folder, folder.name, filter=owned_by_root)
    return archive


def release(platform: str, version: str, into: Path) -> None:
    target = TARGETS[platform]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, f"connect4-{version}-{platform}")
        gather(target, folder)
        archive = pack(folder, target, into)
    checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_text(f"{checksum}  {archive.name}\n")
    print(archive, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="+", choices=TARGETS)
    parser.add_argument("--into", type=Path, default=BUILDS / "dist", help="default: target/dist")
    parser.add_argument("--tag", help="refuse to build unless this is v and the version")
    options = parser.parse_args()
    workspace = tomllib.loads((SOURCE / "Cargo.toml").read_text())["workspace"]
    version = workspace["package"]["version"]
    if options.tag not in (None, f"v{version}"):
        parser.error(f"the tag is {options.tag}, but Cargo.toml has the version {version}")
    if any(("macos" in it) != (sys.platform == "darwin") for it in options.platforms):
        parser.error("macOS is built on a Mac, and the others on Linux")
    compile_for([TARGETS[platform] for platform in options.platforms])
    options.into.mkdir(parents=True, exist_ok=True)
    for platform in options.platforms:
        release(platform, version, options.into.resolve())


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        raise SystemExit(f"{error.cmd[0]} {error.cmd[1]} failed") from None
