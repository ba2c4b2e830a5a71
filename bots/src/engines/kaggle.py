"""Makes an engine of a Kaggle ConnectX agent. Its argument is the agent's file."""

import sys

# `python -c` looks in the current folder first, where an agent may be called random.py.
if "" in sys.path:
    sys.path.remove("")

import contextlib
import importlib
import inspect
import io
import json
import os
import random
import tokenize
import traceback
import types
from typing import Any, NoReturn, TextIO

ORDINARY_RULES = {"rows": 6, "columns": 7}
# As a shell says that it cannot execute a command.
CANNOT_LOAD = 126


class Struct(dict[str, Any]):
    """Both `observation.board` and `observation["board"]` are in use."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def take_pipes() -> tuple[TextIO, TextIO]:
    """Keeps standard input and output from the agent, from its C code and from its children."""
    questions, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return questions, answers


def renew_output() -> list[TextIO]:
    """An agent may wrap, detach or close its streams. They last as long as the list is kept."""
    files = (io.FileIO(os.dup(2), "w") for _ in range(2))
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(file, errors="backslashreplace", write_through=True) for file in files
    )
    return [sys.stdout, sys.stderr]


def seed(text: str) -> None:
    random.seed(text)
    number = random.Random(text).getrandbits(32)
    with contextlib.suppress(ImportError):
        importlib.import_module("numpy.random").seed(number)


def fail(error: BaseException, status: int) -> NoReturn:
    """Prints the agent's part of a traceback, and exits without waiting for its threads."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames, file=sys.__stderr__)
    os._exit(status)


def load(path: str) -> Any:
    """Runs the file, and gives the last callable that it defines."""
    module = sys.modules["kaggle_agent"] = types.ModuleType("kaggle_agent")
    module.__file__ = path
    with tokenize.open(path) as file:
        exec(compile(file.read(), path, "exec"), vars(module))
    callables = [it for it in vars(module).values() if callable(it)]
    if not callables:
        raise ValueError(f"{path} defines no function")
    return callables[-1]


def observe(moves: str, configuration: Struct) -> Struct:
    stacks: list[list[int]] = [[] for _ in range(configuration.columns)]
    for ply, symbol in enumerate(moves):
        if symbol.isdigit():
            stacks[int(symbol) - 1].append(ply % 2 + 1)
        else:
            del stacks[ord(symbol) - ord("a")][0]
    rows = reversed(range(configuration.rows))
    board = [stack[row] if row < len(stack) else 0 for row in rows for stack in stacks]
    return Struct(board=board, mark=len(moves) % 2 + 1, step=len(moves), remainingOverageTime=0)


def configure(path: str, time_ms: int, rules: dict[str, Any]) -> Struct:
    seconds = time_ms / 1000 if time_ms % 1000 else time_ms // 1000
    size = Struct(rows=rules["rows"], columns=rules["columns"])
    shape = Struct(size, inarow=4, episodeSteps=1000, __raw_path__=path)
    return Struct(shape, actTimeout=seconds, timeout=seconds, agentTimeout=60, runTimeout=1200)


def ask(agent: Any, moves: str, configuration: Struct) -> Any:
    """An agent may leave out the configuration."""
    parameters = inspect.signature(agent, follow_wrapped=False).parameters.values()
    takes_any = any(it.kind == it.VAR_POSITIONAL for it in parameters)
    count = 2 if takes_any else sum(it.kind < it.VAR_POSITIONAL for it in parameters)
    return agent(*[observe(moves, configuration), Struct(configuration)][:count])


def ask_first(agent: Any, moves: str, configuration: Struct) -> Any:
    """Some agents set themselves up on their first turn, which an opening has passed. Only one
    that fails is shown that turn, since others would take their answer to it as played."""
    if len(moves) >= 2:
        with contextlib.suppress(Exception):
            return ask(agent, moves, configuration)
        ask(agent, moves[: len(moves) % 2], configuration)
    return ask(agent, moves, configuration)


def answer(agent: Any, moves: str, configuration: Struct, is_new_game: bool) -> str:
    """A column, counted from 1. Kaggle has no pops, so a full PopOut board is called a tie."""
    top_row = observe(moves, configuration).board[: configuration.columns]
    free = [column for column, cell in enumerate(top_row) if cell == 0]
    if not free:
        return "draw"
    choice = (ask_first if is_new_game else ask)(agent, moves, configuration)
    if isinstance(choice, bool) or choice not in free:
        raise ValueError(f"the agent returned {choice!r}, and the free columns are {free}")
    return str(int(choice) + 1)


def main(path: str) -> None:
    questions, answers = take_pipes()
    sys.argv = [path]
    sys.path.append(os.path.dirname(os.path.abspath(path)))
    agent, reached, _output = None, None, None
    for line in questions:
        question = json.loads(line)
        moves = question["moves"]
        # Kaggle loads the file afresh for each game, and agents that keep notes count on that.
        is_new_game = moves[:-1] != reached
        if is_new_game:
            _output = renew_output()
            seed(f"{question['seed']} {moves}")
            try:
                agent = load(path)
            except BaseException as error:
                fail(error, CANNOT_LOAD)
        try:
            rules = question.get("rules", ORDINARY_RULES)
            configuration = configure(path, question["time_ms"], rules)
            reply = answer(agent, moves, configuration, is_new_game)
        except BaseException as error:
            fail(error, 1)
        print(reply, file=answers, flush=True)
        reached = f"{moves}{reply}"


main(*sys.argv[1:])
