#!/usr/bin/env python3
"""Plays the engine's top level against OpenSpiel's MCTS or Fairy-Stockfish, at equal time.

    cargo build --release -p connect4-engine-bench
    pip install --no-deps open_spiel
    bench/strength.py mcts --openings 41
    bench/strength.py fairy --fairy PATH

Fairy-Stockfish is built from pyffish's source package, with its classical evaluation:

    pip download --no-deps --no-binary pyffish pyffish==0.0.90 && tar xf pyffish-0.0.90.tar.gz
    cd pyffish-0.0.90/src && rm ffishjs.cpp pyffish.cpp
    g++ -O3 -flto -std=c++17 -mpopcnt -pthread -o fairy -DNDEBUG -DIS_64BIT -DLARGEBOARDS \\
      -DPRECOMPUTED_MAGICS -DNNUE_EMBEDDING_OFF -DUSE_POPCNT -DUSE_SSE2 -DUSE_PTHREADS \\
      *.cpp syzygy/*.cpp nnue/*.cpp nnue/features/*.cpp

OpenSpiel referees. Each opening is two random discs, and is played from both sides. One player
thinks at a time, on one thread, and the table says how much processor time each really had.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Protocol

import pyspiel

ENGINE = Path(__file__).parent.parent / "target/release/connect4-engine-bench"


@dataclass(frozen=True)
class Terms:
    columns: int
    rows: int
    milliseconds: int

    def game(self) -> pyspiel.Game:
        return pyspiel.load_game("connect_four", {"columns": self.columns, "rows": self.rows})


class Player(Protocol):
    """Lasts for one game. Columns are counted from 0."""

    def choose(self, state: pyspiel.State) -> int: ...
    def cpu_seconds(self) -> float: ...
    def close(self) -> None: ...


class Program:
    def __init__(self, *command: str | Path) -> None:
        pipe = subprocess.PIPE
        self.name = command[0]
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)

    def ask(self, lines: str, answer_starts: str = "") -> str:
        print(lines, file=self.process.stdin)
        for line in self.process.stdout or ():
            if line.startswith(answer_starts):
                return line
        sys.exit(f"{self.name} ended without answering {lines!r}")

    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def close(self) -> None:
        self.process.communicate()


class Engine(Program):
    def __init__(self, path: Path, terms: Terms) -> None:
        super().__init__(path, "--play", f"{terms.columns}x{terms.rows}", str(terms.milliseconds))

    def choose(self, state: pyspiel.State) -> int:
        return int(self.ask("".join(str(column + 1) for column in state.history()))) - 1


class Fairy(Program):
    """Needs a build with large boards. A drop is written as P@, then the cell that it lands on."""

    def __init__(self, path: Path, terms: Terms) -> None:
        super().__init__(path)
        self.terms = terms
        discs = (terms.columns * terms.rows + 1) // 2
        empty = "/".join([str(terms.columns)] * terms.rows)
        variant = {
            "maxFile": terms.columns,
            "maxRank": terms.rows,
            "startFen": f"{empty}[{'P' * discs}{'p' * discs}] w - - 0 1",
            "immobile": "p",
            "pieceDrops": "true",
            "enclosingDrop": "top",
            "doubleStep": "false",
            "castling": "false",
            "stalemateValue": "draw",
            "immobilityIllegal": "false",
            "connectN": 4,
            "nMoveRule": 0,
        }
        with tempfile.NamedTemporaryFile("w", suffix=".ini") as file:
            settings = (f"{key} = {value}" for key, value in variant.items())
            print("[four]", *settings, sep="\n", file=file, flush=True)
            options = {"VariantPath": file.name, "UCI_Variant": "four", "Use NNUE": "false"}
            lines = (f"setoption name {key} value {value}" for key, value in options.items())
            self.ask("\n".join(["uci", *lines, "isready"]), "readyok")

    def choose(self, state: pyspiel.State) -> int:
        history = state.history()
        drops = " ".join(cell(history[:ply], column) for ply, column in enumerate(history))
        question = f"position startpos moves {drops}\ngo movetime {self.terms.milliseconds}"
        drop = self.ask(question, "bestmove").split()[1]
        for column in state.legal_actions():
            if drop == cell(history, column):
                return column
        sys.exit(f"{self.name} answered {drop} after {drops}: does it play this board?")


def cell(history: list[int], column: int) -> str:
    return f"P@{'abcdefghi'[column]}{history.count(column) + 1}"


class Mcts:
    """OpenSpiel's C++ bot, with its solver on and one playout a leaf. Only time limits it."""

    def __init__(self, terms: Terms, seed: int) -> None:
        self.game = terms.game()
        self.evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        self.bot = pyspiel.MCTSBot(
            self.game,
            self.evaluator,
            uct_c=2,
            max_simulations=10**9,
            max_memory_mb=1000,
            solve=True,
            seed=seed,
            verbose=False,
            max_wall_clock_time=terms.milliseconds / 1000,
        )

    def choose(self, state: pyspiel.State) -> int:
        return self.bot.step(state)

    def cpu_seconds(self) -> float:
        return time.process_time()

    def close(self) -> None:
        pass


@dataclass
class Side:
    wins: int = 0
    moves: int = 0
    cpu_seconds: float = 0

    def milliseconds_a_move(self) -> str:
        return f"{1000 * self.cpu_seconds / self.moves:.0f}"


def play(terms: Terms, opening: tuple[int, ...], seats: list[tuple[Player, Side]]) -> None:
    state = terms.game().new_initial_state()
    for column in opening:
        state.apply_action(column)
    while not state.is_terminal():
        player, side = seats[state.current_player()]
        before = player.cpu_seconds()
        column = player.choose(state)
        side.cpu_seconds += player.cpu_seconds() - before
        side.moves += 1
        if column not in state.legal_actions():
            sys.exit(f"column {column + 1} is illegal here:\n{state}")
        state.apply_action(column)
    for (_, side), result in zip(seats, state.returns(), strict=True):
        side.wins += result > 0


def openings(columns: int, seed: int) -> Iterator[tuple[int, ...]]:
    """None comes again, or as its mirror image, before all have had their turn."""
    pairs = product(range(columns), repeat=2)
    distinct = [pair for pair in pairs if pair <= tuple(columns - 1 - it for it in pair)]
    random.Random(seed).shuffle(distinct)
    while True:
        yield from distinct


def match(options: argparse.Namespace, terms: Terms) -> list[object]:
    ours, theirs = Side(), Side()
    starts = openings(terms.columns, options.seed)
    for number in range(options.openings):
        opening = next(starts)
        for order in (1, -1):
            is_fairy = options.opponent == "fairy"
            opponent = Fairy(options.fairy, terms) if is_fairy else Mcts(terms, number)
            with closing(opponent), closing(Engine(options.engine, terms)) as engine:
                play(terms, opening, [(engine, ours), (opponent, theirs)][::order])
    games = 2 * options.openings
    ties = games - ours.wins - theirs.wins
    score = f"{(ours.wins + ties / 2) / games:.0%}"
    times = [side.milliseconds_a_move() for side in (ours, theirs)]
    return [ours.wins, ties, theirs.wins, score, *times]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    sizes = [f"{columns}x{rows}" for columns, rows in product(range(4, 10), repeat=2)]
    parser.add_argument("opponent", choices=["mcts", "fairy"])
    parser.add_argument("--fairy", type=Path, help="Fairy-Stockfish, built with large boards")
    parser.add_argument("--engine", type=Path, default=ENGINE, help="connect4-engine-bench")
    parser.add_argument("--boards", nargs="+", default=["9x7", "9x9"], choices=sizes, metavar="CxR")
    parser.add_argument("--openings", type=positive, default=15, help="two games each (15)")
    parser.add_argument("--milliseconds", type=positive, default=100, help="for a move (100)")
    parser.add_argument("--seed", type=int, default=1, help="picks the openings (1)")
    options = parser.parse_args()
    if not options.engine.is_file():
        parser.error(f"no {options.engine}: run cargo build --release -p connect4-engine-bench")
    if options.opponent == "fairy" and not (options.fairy and options.fairy.is_file()):
        parser.error("--fairy must be the path of Fairy-Stockfish's binary")

    print("| Opponent | Board | Won | Tied | Lost | Score | Our CPU ms/move | Its CPU ms/move |")
    print("|---|---|---|---|---|---|---|---|")
    for board in options.boards:
        columns, rows = map(int, board.split("x"))
        cells = match(options, Terms(columns, rows, options.milliseconds))
        print("|", " | ".join(map(str, [options.opponent, board, *cells])), "|", flush=True)


if __name__ == "__main__":
    main()
