"""Plays a ConnectX agent by Kaggle's rules. The arguments are its file, and the text of memory.py.

Each question and each reply is a line of JSON. The caller keeps the bank of time.
"""

import sys

# `python -c` looks in the current folder first, where an agent may be called random.py.
if "" in sys.path:
    sys.path.remove("")

import contextlib
import functools
import importlib
import io
import json
import os
import pathlib
import random
import reprlib
import time
import traceback
import types
from typing import Any, NoReturn, TextIO

ORDINARY_RULES = {"rows": 6, "columns": 7}
# As a shell says that it cannot execute a command.
CANNOT_LOAD = 126
STANDARD_LIBRARY = os.path.dirname(os.__file__)
PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


class Struct(dict[str, Any]):
    """Both `observation.board` and `observation["board"]` are in use."""

    def __init__(self, *entries: Any, **named: Any) -> None:
        super().__init__(*entries, **named)
        vars(self).update(self)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = vars(self)[name] = value


class Output(io.StringIO):
    """Kaggle's kind of stream, with no file under it. This one keeps nothing, so it cannot fill."""

    def write(self, text: str) -> int:
        os.write(2, str.encode(text, errors="backslashreplace"))
        return len(text)


class Submission:
    """An agent's file, and whatever it imports that is not an installed library."""

    def __init__(self, path: str) -> None:
        self.path, self.folder = path, os.path.dirname(path)
        self.search_path, self.working_folder = list(sys.path), os.getcwd()
        self.libraries = set(sys.modules)
        self.names: dict[str, Any] = {}
        self.agent: Any = None

    @functools.cached_property
    def code(self) -> types.CodeType:
        return compile(pathlib.Path(self.path).read_text(encoding="utf-8"), self.path, "exec")

    def own_modules(self) -> dict[str, Any]:
        new = {name: sys.modules[name] for name in sys.modules.keys() - self.libraries}
        self.libraries.update(name for name, it in new.items() if is_installed(place_of(it)))
        return {name: module for name, module in new.items() if name not in self.libraries}

    def forget(self) -> None:
        """Nothing of the last game may reach the next."""
        for name in self.own_modules():
            del sys.modules[name]
        sys.path[:] = self.search_path
        os.chdir(self.working_folder)
        self.names, self.agent = {}, None

    def load(self) -> None:
        """As on Kaggle, the last entry of the search path is removed, whoever has added it."""
        sys.path.append(self.folder)
        exec(self.code, self.names)
        del sys.path[-1]
        callables = list(filter(callable, self.names.values()))
        if not callables:
            raise ValueError(f"{self.path} defines no function")
        self.agent = callables[-1]

    def ask(self, moves: str, question: dict[str, Any]) -> Any:
        """A function gets as many arguments as it names, and any other callable gets both."""
        configuration = configure(self.path, question)
        count = getattr(getattr(self.agent, "__code__", None), "co_argcount", 2)
        return self.agent(*(observe(moves, question), configuration)[:count])

    def ask_first(self, moves: str, question: dict[str, Any]) -> Any:
        """A bot online may have to take a game up in the middle. Only an agent that fails there is
        shown its first turn, since others would take their answer to it as played."""
        if len(moves) >= 2:
            with contextlib.suppress(Exception):
                return self.ask(moves, question)
            self.ask(moves[: len(moves) % 2], question)
        return self.ask(moves, question)

    def cure(self, error: BaseException) -> str | None:
        """For what works when the file is run by hand, and not on Kaggle."""
        beside = pathlib.Path(self.folder, str(getattr(error, "name", "")))
        has_mark = isinstance(error, SyntaxError) and "U+FEFF" in str(error)
        if has_mark or (isinstance(error, UnicodeDecodeError) and "code" not in vars(self)):
            return "Kaggle reads only UTF-8 with no byte-order mark. Save the file so."
        if isinstance(error, NameError) and "'__file__'" in str(error):
            return 'Kaggle does not define __file__. Use configuration["__raw_path__"].'
        if isinstance(error, ModuleNotFoundError) and (
            beside.is_dir() or os.path.isfile(f"{beside}.py")
        ):
            return "Kaggle finds a helper only while the file loads. Import it at the top."
        if isinstance(error, AttributeError) and "'Output' object" in str(error):
            return "On Kaggle, sys.stdout and sys.stderr are not files. Only print to them."
        return None

    def fail(self, error: BaseException, status: int) -> NoReturn:
        """Prints the agent's part of a traceback, and exits without waiting for its threads."""
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != self.path:
            frames = frames.tb_next
        lines = traceback.format_exception(type(error), error, frames)
        print("\n", *lines, self.cure(error) or "", sep="", file=Output())
        os._exit(status)


def place_of(module: Any) -> str | None:
    """It asks the module nothing, since some answer any question by importing more."""
    names = getattr(module, "__dict__", {})
    return names.get("__file__") or next(iter(names.get("__path__") or ()), None)


def is_installed(place: str | None) -> bool:
    path = pathlib.Path(place or STANDARD_LIBRARY)
    return path.is_relative_to(STANDARD_LIBRARY) or not PACKAGE_FOLDERS.isdisjoint(path.parts)


def is_compiled(module: Any) -> bool:
    return str(place_of(module)).endswith((".so", ".pyd"))


def take_pipes() -> tuple[TextIO, TextIO]:
    """Keeps standard input and output from the agent, from its C code and from its children."""
    questions, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return questions, replies


def seconds(milliseconds: int) -> float:
    return milliseconds / 1000 if milliseconds % 1000 else milliseconds // 1000


def board_after(moves: str, rules: dict[str, int]) -> list[int]:
    stacks: list[list[int]] = [[] for _ in range(rules["columns"])]
    for ply, symbol in enumerate(moves):
        if symbol.isdigit():
            stacks[int(symbol) - 1].append(ply % 2 + 1)
        else:
            del stacks[ord(symbol) - ord("a")][0]
    rows = reversed(range(rules["rows"]))
    return [stack[row] if row < len(stack) else 0 for row in rows for stack in stacks]


def observe(moves: str, question: dict[str, Any]) -> Struct:
    """The keys are in Kaggle's order, which differs by seat."""
    bank = {"remainingOverageTime": seconds(question.get("overage_ms", 0))}
    position = {"step": len(moves), "board": board_after(moves, question["rules"])}
    return Struct(bank, mark=2, **position) if len(moves) % 2 else Struct(bank, **position, mark=1)


def configure(path: str, question: dict[str, Any]) -> Struct:
    limit, rules = seconds(question["time_ms"]), question["rules"]
    episode = {"episodeSteps": 1000, "actTimeout": limit, "runTimeout": 1200}
    shape = {"columns": rules["columns"], "rows": rules["rows"], "inarow": 4}
    configuration = Struct(episode, **shape, agentTimeout=60, timeout=limit)
    # On Kaggle this one is no attribute.
    configuration["__raw_path__"] = path
    return configuration


def judge(choice: Any, free: list[int]) -> dict[str, Any]:
    """Kaggle takes an int, and None for column 0. Ours count from 1."""
    if choice is None:
        if 0 in free:
            return {"answer": "1"}
        why = "None, which Kaggle takes for column 0, and that is full."
    elif isinstance(choice, bool) or not isinstance(choice, int):
        kind = f"{type(choice).__module__}.{type(choice).__name__}".removeprefix("builtins.")
        why = f"{reprlib.repr(choice)}, of type {kind[:60]}. Kaggle takes only Python's own int"
        why += ", so return int(column)."
    elif choice not in free:
        why = f"{reprlib.repr(choice)}, and the free columns are {free}."
    else:
        return {"answer": str(int(choice) + 1)}
    return {"refusal": f"returned {why}"}


def take_turn(submission: Submission, question: dict[str, Any], memory: Any) -> dict[str, Any]:
    """As on Kaggle, loading the file is part of a game's first move."""
    moves, rules, is_first = question["moves"], question["rules"], submission.agent is None
    top_row = board_after(moves, rules)[: rules["columns"]]
    free = [column for column, cell in enumerate(top_row) if cell == 0]
    if not free:
        return {"answer": "draw", "spent_us": 0}
    sys.stdout, sys.stderr = Output(), Output()
    spent = -time.perf_counter()
    if is_first:
        try:
            submission.load()
        except BaseException as error:
            submission.fail(error, CANNOT_LOAD)
    spent += time.perf_counter()
    before = memory and memory.contents(submission.names, submission.own_modules())
    spent -= time.perf_counter()
    choice = (submission.ask_first if is_first else submission.ask)(moves, question)
    spent += time.perf_counter()
    reply = judge(choice, free) | {"spent_us": round(spent * 1e6)}
    modules = submission.own_modules()
    # Loading the file again clears neither compiled code, nor a package, nor what is out of sight.
    is_lasting = any(map(is_compiled, modules.values()))
    if memory:
        after = memory.contents(submission.names, modules)
        is_lasting = None in (before, after) or memory.packages_remember(modules, is_first)
        reply["remembers"] = is_lasting or before != after
    return reply | {"needs_new_process": is_lasting}


def main(path: str, memory_source: str) -> None:
    questions, replies = take_pipes()
    sys.argv, sys.dont_write_bytecode = [path], True
    generators: list[Any] = [random]
    with contextlib.suppress(ImportError):
        generators.append(importlib.import_module("numpy.random"))
    submission, memory = Submission(path), None
    for line in questions:
        question = {"rules": ORDINARY_RULES} | json.loads(line)
        if question["is_watched"] and not memory:
            names = {"__name__": "memory"}
            exec(memory_source, names)
            watcher: Any = names["Memory"]
            memory = watcher(is_installed, is_compiled)
        try:
            if question["is_new_game"]:
                submission.forget()
                seed = random.Random(f"{question['seed']} {question['moves']}").getrandbits(32)
                for generator in generators:
                    generator.seed(seed)
            reply = take_turn(submission, question, memory)
        except BaseException as error:
            submission.fail(error, 1)
        print(json.dumps(reply), file=replies, flush=True)


main(*sys.argv[1:])
