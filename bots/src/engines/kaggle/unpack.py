"""Unpacks a submission. The arguments are its archive and an empty folder.

Only plain files are made, and only in that folder. A refusal goes to standard error.
"""

import gzip
import pathlib
import shutil
import stat
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

MOST_MIB = 256
MOST_FILES = 10_000
TOO_LARGE = f"it holds more than {MOST_MIB} MiB"


class Member(NamedTuple):
    name: str
    mode: int
    size: int
    # None for a folder.
    content: IO[bytes] | None


class Bounded:
    """A tar's headers are read whole, so they count too."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def read(self, size: int) -> Any:
        if self.stream.tell() > MOST_MIB << 20:
            raise ValueError(TOO_LARGE)
        return self.stream.read(size)


def in_tar(stream: Any) -> Iterator[Member]:
    bounded: Any = Bounded(stream)
    with tarfile.open(fileobj=bounded, mode="r|", bufsize=1 << 20) as archive:
        for it in archive:
            if not (it.isfile() or it.isdir()):
                raise ValueError(f"{it.name[:100]!r} is a link or a device, and not a file")
            yield Member(it.name, it.mode, it.size, archive.extractfile(it))


def in_zip(stream: IO[bytes]) -> Iterator[Member]:
    with zipfile.ZipFile(stream) as archive:
        for it in archive.infolist():
            name, mode = it.filename, it.external_attr >> 16
            if stat.S_ISLNK(mode):
                raise ValueError(f"{name[:100]!r} is a link, and not a file")
            # The other methods unpack without a bound.
            if it.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError(f"{name[:100]!r} is packed by another method than deflate")
            yield Member(name, mode, it.file_size, None if it.is_dir() else archive.open(name))


def members(file: IO[bytes]) -> Iterator[Member]:
    """By its first bytes, since `tar cf x.tar.gz` and browsers both give a wrong name."""
    start = file.read(2)
    file.seek(0)
    if start == b"PK":
        return in_zip(file)
    return in_tar(gzip.open(file) if start == b"\x1f\x8b" else file)


def unpack(file: IO[bytes], folder: pathlib.Path) -> None:
    total, paths = 0, set()
    for count, member in enumerate(members(file), 1):
        # Windows has the most ways to leave a folder, and writes either kind of slash.
        path = pathlib.PureWindowsPath(member.name)
        if path.anchor or ".." in path.parts or any(map(has_drive, path.parts)):
            raise ValueError(f"{member.name[:100]!r} lies outside its folder")
        total += member.size
        if total > MOST_MIB << 20:
            raise ValueError(TOO_LARGE)
        if len(path.parts) > 100:
            raise ValueError("its folders are more than 100 deep")
        paths.update([path, *path.parents])
        if max(count, len(paths) - 1) > MOST_FILES:
            raise ValueError(f"it holds more than {MOST_FILES:,} files and folders")
        target = folder.joinpath(*path.parts)
        (target.parent if member.content else target).mkdir(parents=True, exist_ok=True)
        if member.content:
            with target.open("wb") as copy:
                shutil.copyfileobj(member.content, copy)
            target.chmod(0o600 | member.mode & 0o100)
    if not (folder / "main.py").is_file():
        found = sorted(str(it.relative_to(folder)) for it in folder.rglob("[!.]*.py"))
        raise ValueError(f"Kaggle needs main.py at its top, and its .py files are {found[:5]}")


def has_drive(part: str) -> bool:
    return bool(pathlib.PureWindowsPath(part).drive)


try:
    with open(sys.argv[1], "rb") as archive:
        unpack(archive, pathlib.Path(sys.argv[2]))
except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
    sys.exit(f"it is not a whole .tar.gz or .zip ({error})")
except Exception as error:
    sys.exit(str(error))
