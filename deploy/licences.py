"""Collects the licences of other people's work in the programs of a release."""

import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

PROGRAMS = ["connect4-server", "connect4-bots"]
# The server carries these, for browsers.
MODULES = ["connect4-rules-wasm", "connect4-engine-wasm"]
DATA = {
    "The opening books": ["engine/books/NOTICE.txt"],
    "The fonts": [
        "server/src/features/pictures/font/NOTICE.txt",
        "server/src/features/pictures/font/Apache-2.0.txt",
    ],
}
# What Zig links in, by a word in the target's name.
RUNTIMES = {
    "musl": ["LICENSE", "lib/libunwind/LICENSE.TXT", "lib/libc/musl/COPYRIGHT"],
    "windows": ["LICENSE", "lib/libunwind/LICENSE.TXT", "lib/libc/mingw/COPYING"],
}
HEAD = """These programs hold the work below. Rust's own library is in THIRD-PARTY-RUST.html.
The crates are unchanged, and `cargo vendor` in connect4's source fetches their source."""
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)

Notice = tuple[str, str]
"""What it is for, and its text."""


def of(source: Path, target: str, tools: Path) -> str:
    """Each text stands once, under the names of all that it covers."""
    notices = [(name, read(source / file)) for name, files in DATA.items() for file in files]
    covered = defaultdict(list)
    for name, text in [*notices, *of_runtime(target, tools), *of_crates(source, target)]:
        covered[text].append(name)
    rule = "=" * 100
    parts = ["\n".join([rule, *names, rule, "", text]) for text, names in covered.items()]
    return "\n\n".join([HEAD, *parts]) + "\n"


def of_rust() -> Path:
    root = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    return Path(root, "share/doc/rust/COPYRIGHT-library.html")


def of_runtime(target: str, tools: Path) -> Iterator[Notice]:
    for file in (file for word, files in RUNTIMES.items() if word in target for file in files):
        [path] = tools.glob(f"lib/*/site-packages/ziglang/{file}")
        yield f"The C runtime, from Zig: {file}", read(path)


def of_crates(source: Path, target: str) -> Iterator[Notice]:
    used = linked(source, PROGRAMS, target) | linked(source, MODULES, "wasm32-unknown-unknown")
    for crate in json.loads(cargo(source, "metadata", "--format-version=1"))["packages"]:
        # A crate with no source is one of ours.
        if not crate["source"] or (crate["name"], f"v{crate['version']}") not in used:
            continue
        name = f"{crate['name']} {crate['version']} ({crate['license']})"
        # Those in subfolders are for the C code that some crates bring.
        files = sorted(filter(is_licence, Path(crate["manifest_path"]).parent.rglob("*")))
        yield from ((name, read(file)) for file in files)
        if not files:
            by = ", ".join(crate["authors"]) or "its authors"
            yield name, f"By {by}. Its package names the licence above, but holds no copy of it."


def linked(source: Path, packages: list[str], target: str) -> set[tuple[str, ...]]:
    """The names and versions of the crates that end up in these packages."""
    chosen = [f"--package={package}" for package in packages]
    flags = ["--edges=normal,no-proc-macro", "--prefix=none", f"--target={target}"]
    return {tuple(line.split()[:2]) for line in cargo(source, "tree", *chosen, *flags).splitlines()}


def is_licence(file: Path) -> bool:
    return file.is_file() and file.suffix != ".rs" and bool(LICENCE_FILE.match(file.name))


def cargo(source: Path, *arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=source, encoding="utf-8")


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace").strip("\n")
