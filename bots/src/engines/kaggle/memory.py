"""Sees whether a turn changes anything that an agent can find again in its next turn.

An agent that keeps nothing cannot tell an opening from a game that it has played itself. Where
there is no telling, it is taken to keep something, which costs only the variety of its games.
"""

import builtins
import collections
import contextlib
import gc
import io
import logging
import os
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

MOST_OBJECTS = 300_000
MOST_OBJECTS_OF_A_PACKAGE = 5_000
# A package may change in so many turns, as it fills its caches, and still keep nothing of a game.
TURNS_TO_SET_UP = 2
# Looking is slow, so it ends after so many turns that have changed nothing.
TURNS_TO_TRUST = 2
HIDDEN = object()
MADE_AT_RUN_TIME = 1 << 9
VALUES = (bool, int, float, complex, str, bytes, type(None))
# What changes in these has no bearing on a move.
IGNORED = (types.CodeType, logging.Logger, logging.Handler, io.TextIOWrapper)
PYTHONS_OWN = {"__warningregistry__", "__slotnames__"}
# The standard library's ways to hold state in another process.
OUTSIDE = {"subprocess", "socket", "multiprocessing"}


class Memory:
    def __init__(
        self, is_installed: Callable[[str], bool], is_compiled: Callable[[Any], bool]
    ) -> None:
        self.is_installed, self.is_compiled = is_installed, is_compiled
        self.written: set[str] = set()
        self.is_out_of_sight = False
        # Python's own, and what was loaded before the agent, such as NumPy, are not looked into.
        self.trusted = {*sys.stdlib_module_names, *map(package_of, sys.modules)}
        self.last_found: dict[str, list[Any]] = {}
        self.changes: collections.Counter[str] = collections.Counter()
        self.quiet_turns: collections.Counter[str] = collections.Counter()
        sys.addaudithook(self.notice)

    def notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        """A file that is read back is a memory, and a log is not. C code may keep anything."""
        if event == "open" and not isinstance(arguments[0], int):
            path, flags = os.path.abspath(os.fsdecode(arguments[0])), arguments[2]
            if flags & (os.O_WRONLY | os.O_RDWR):
                self.written.add(path)
            self.is_out_of_sight |= path in self.written and not flags & os.O_WRONLY
        elif event == "os.rename":
            self.written.add(os.path.abspath(os.fsdecode(arguments[1])))
        elif event == "ctypes.dlopen" and arguments[0]:
            self.is_out_of_sight |= not self.is_installed(os.fsdecode(arguments[0]))
        elif event == "sqlite3.connect":
            self.is_out_of_sight = True

    def contents(self, names: dict[str, Any], own_modules: dict[str, Any]) -> list[Any] | None:
        """All that can be reached from the agent's names and modules, or None if some is hidden."""
        if self.is_out_of_sight or any(map(self.is_compiled, own_modules.values())):
            return None
        found = walk([names, sys, builtins], own_modules, MOST_OBJECTS)
        return None if HIDDEN in found else [dict(os.environ), *found]

    def packages_remember(self, own_modules: dict[str, Any], is_first_turn: bool) -> bool:
        """Whether an installed package keeps changing. Large ones hide much and keep no game, so
        here only a change that is seen counts. To be called after each turn."""
        packages: dict[str, dict[str, Any]] = {}
        for name, module in sys.modules.copy().items():
            if name not in own_modules and package_of(name) not in self.trusted:
                packages.setdefault(package_of(name), {})[name] = module
        for package, modules in packages.items():
            # A package's objects may raise anything when they are looked at.
            with contextlib.suppress(Exception):
                found = walk([], modules, MOST_OBJECTS_OF_A_PACKAGE)
                if not is_first_turn and package in self.last_found:
                    is_same = found == self.last_found[package]
                    (self.quiet_turns if is_same else self.changes)[package] += 1
                self.last_found[package] = found
            if self.quiet_turns[package] == TURNS_TO_TRUST:
                self.trusted.add(package)
        return any(count > TURNS_TO_SET_UP for count in self.changes.values())


def package_of(module_name: str) -> str:
    return module_name.partition(".")[0]


def walk(roots: list[Any], modules: dict[str, Any], most_objects: int) -> list[Any]:
    """What the roots and the modules hold, nearest first. Other modules show only their names."""
    libraries = [it for name, it in sys.modules.copy().items() if name not in modules]
    library_names = {id(getattr(it, "__dict__", None)) for it in libraries}
    seen: dict[int, Any] = {}
    found: list[Any] = []
    waiting = collections.deque([*roots, *(modules[name] for name in sorted(modules))])
    while waiting:
        it = waiting.popleft()
        if type(it) in VALUES:
            found.append(it)
        elif id(it) in seen or isinstance(it, IGNORED) or is_library_class(it, modules):
            found.append(id(it))
        elif len(seen) > most_objects:
            return [*found, HIDDEN]
        elif is_opaque(it):
            found.append(HIDDEN)
        elif id(it) in library_names:
            seen[id(it)] = it
            found.append([key for key in it if not isinstance(it[key], types.ModuleType)])
        else:
            seen[id(it)] = it
            inside = parts(it)
            found += [id(it), len(inside), numbers_in(it)]
            waiting += inside
    return found


def is_library_class(it: Any, own_modules: dict[str, Any]) -> bool:
    """The classes of the agent's own file claim to be from `builtins`."""
    if not isinstance(it, type) or it.__module__ in own_modules:
        return False
    return it.__module__ != "builtins" or not it.__flags__ & MADE_AT_RUN_TIME


def is_opaque(it: Any) -> bool:
    """An iterator does not show how far it has come."""
    package = package_of(str(type(it).__module__))
    return package in OUTSIDE or (isinstance(it, Iterator) and not isinstance(it, io.IOBase))


def parts(it: Any) -> list[Any]:
    if isinstance(it, dict):
        pairs = [pair for pair in dict.items(it) if pair[0] not in PYTHONS_OWN]
        return [part for pair in pairs for part in pair]
    return gc.get_referents(it)


def numbers_in(it: Any) -> int | None:
    """A hash of what an array holds, which are no objects."""
    try:
        return hash(memoryview(it).tobytes())
    except (TypeError, ValueError):
        return hash(repr(it.tolist())) if hasattr(type(it), "tolist") else None
