"""The example engines, and Kaggle agents as people write them, in `connect4-bots match`."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

from support import BOTS, PATIENCE_S, ROOT

EXAMPLES = ROOT / "bots/examples/engines"
PYTHON_ENGINE = f"'{sys.executable}' '{EXAMPLES / 'engine.py'}'"
LEFTMOST = "def agent(observation, configuration):\n    return observation.board.index(0)\n"


def match(a, b, games=4, cwd=None, env=None, rules=()):
    flags = ("--games", str(games), "--move-time", "60s", "--concurrency", "1", "--review", "0")
    command = (BOTS, "match", a, b, "--json", *flags, *rules)
    return subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE_S, cwd=cwd, env=env
    )


class Engines(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" it's")))

    def agent(self, source):
        file = self.folder / "submission.py"
        file.write_bytes(source if isinstance(source, bytes) else textwrap.dedent(source).encode())
        return f"kaggle:{file}"

    def sound(self, a, b, games=4, env=None, rules=()):
        played = match(a, b, games, env=env, rules=rules)
        self.assertEqual(played.returncode, 0, played.stderr)
        report = json.loads(played.stdout)
        self.assertEqual([report[side]["forfeits"] for side in "ab"], [0, 0], played.stderr)
        return report

    def test_the_examples_play_whole_games(self):
        report = self.sound(PYTHON_ENGINE, f"node '{EXAMPLES / 'engine.mjs'}'", games=20)
        self.assertEqual(len(report["games"]), 20)

    def test_the_examples_play_all_rules(self):
        agent = f"kaggle:{EXAMPLES / 'kaggle_agent.py'}"
        for engine in (PYTHON_ENGINE, f"node '{EXAMPLES / 'engine.mjs'}'", agent):
            self.sound(engine, "random", rules=("--board", "9x8"))
            games = self.sound(engine, "medium", 20, rules=("--board=4x4", "--pop-out"))["games"]
            self.assertTrue(any(not game["moves"].isdigit() for game in games), "none had a pop")
            games = self.sound(engine, agent, 20, rules=("--board=4x4", "--pop-out"))["games"]
            self.assertIn("full", [game["reason"] for game in games])

    def test_an_agent_sees_a_board_of_the_size_in_play_and_is_said_not_to_pop(self):
        agent = self.agent("""
            import json, os
            def agent(obs, config):
                assert (config.columns, config.rows, config.inarow) == (5, 4, 4)
                with open(os.path.dirname(__file__) + "/seen", "a") as seen:
                    print(json.dumps(obs.board), file=seen)
                return obs.board.index(0)
        """)
        played = match(agent, "random", 10, rules=("--board", "5x4", "--pop-out"))
        self.assertIn("A is a Kaggle agent, so it never pops", played.stderr)
        expected, pops = [], 0
        for game in json.loads(played.stdout)["games"]:
            board = [0] * 20
            for ply, symbol in enumerate(game["moves"]):
                if ply >= len(game["opening"]) and ply % 2 + 1 == game["a_seat"]:
                    expected.append(board.copy())
                if symbol.isdigit():
                    cells = range(int(symbol) - 1, 20, 5)
                    board[max(cell for cell in cells if not board[cell])] = ply % 2 + 1
                else:
                    column, pops = "abcde".index(symbol), pops + 1
                    board[column::5] = [0, *board[column:15:5]]
        seen = (self.folder / "seen").read_text().splitlines()
        self.assertEqual([json.loads(line) for line in seen], expected)
        self.assertGreater(pops, 0)

    def test_the_manual_shows_the_example_as_it_is(self):
        self.assertIn((EXAMPLES / "engine.py").read_text(), (ROOT / "docs/bots.md").read_text())

    def test_a_random_agent_scores_0_against_itself(self):
        agent = f"kaggle:{EXAMPLES / 'kaggle_agent.py'}"
        self.assertEqual(self.sound(agent, agent, games=20)["pairs"], [0, 0, 10, 0, 0])

    def test_an_agent_that_draws_from_numpy_scores_0_against_itself(self):
        agent = self.agent("""
            def agent(obs, config):
                import numpy as np
                return np.random.choice([c for c in range(7) if obs.board[c] == 0])
        """)
        with_numpy = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        self.assertEqual(self.sound(agent, agent, 20, with_numpy)["pairs"], [0, 0, 10, 0, 0])

    def test_an_agent_may_set_itself_up_on_its_first_turn(self):
        agent = self.agent("""
            def agent(obs, config):
                global mark
                if obs.step < 2:
                    mark = obs.mark
                assert mark == obs.mark
                return obs.board.index(0)
        """)
        games = self.sound(agent, "random")["games"]
        self.assertEqual(games, self.sound(self.agent(LEFTMOST), "random")["games"])

    def test_an_agent_may_replace_the_streams_that_it_prints_to(self):
        for change in (
            "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
            "sys.stdout = codecs.getwriter('utf-8')(sys.stdout.detach())",
            "sys.stdout = os.fdopen(sys.stdout.fileno(), 'w', 1)",
            "sys.stderr = io.TextIOWrapper(sys.stderr.buffer)",
        ):
            agent = self.agent(f"""
                import codecs, io, os, sys
                {change}
                def agent(obs, config):
                    print("out", flush=True)
                    print("error", file=sys.stderr, flush=True)
                    return obs.board.index(0)
            """)
            with self.subTest(change):
                self.sound(agent, "random", games=6)

    def test_an_agent_sees_the_game_as_on_kaggle(self):
        (self.folder / "helper.py").write_text("def leftmost(board): return board.index(0)")
        agent = self.agent("""
            import copy, json, os, subprocess, sys
            from helper import leftmost
            print("loading")
            calls = 0

            def not_the_agent(observation, configuration):
                raise NotImplementedError

            def my_agent(obs, config):
                global calls
                calls += 1
                print(3); sys.stdout.buffer.write(b"\\xff\\n"); os.write(1, b"4\\n")
                subprocess.run(["sh", "-c", "echo 5; cat"])
                assert (config.rows, config["columns"], config.inarow) == (6, 7, 4)
                assert obs["board"] is obs.board and copy.deepcopy(obs) == obs
                with open(os.path.dirname(__file__) + "/seen", "a") as seen:
                    print(json.dumps([obs.board, obs.mark, obs.step, calls]), file=seen)
                return leftmost(obs.board)

            if __name__ == "__main__":
                raise SystemExit("this is for running it by hand")
        """)
        expected = []
        for game in self.sound(agent, "random")["games"]:
            rows, calls = [[0] * 7 for _ in range(6)], 0
            for ply, digit in enumerate(game["moves"]):
                seat, column = ply % 2 + 1, int(digit) - 1
                if ply >= len(game["opening"]) and seat == game["a_seat"]:
                    calls += 1
                    expected.append([[cell for row in rows for cell in row], seat, ply, calls])
                    self.assertEqual(column, rows[0].index(0))
                next(row for row in reversed(rows) if not row[column])[column] = seat
        seen = (self.folder / "seen").read_text().splitlines()
        self.assertEqual([json.loads(line) for line in seen], expected)

    def test_every_way_of_writing_an_agent_plays_the_same_games(self):
        expected = self.sound(self.agent(LEFTMOST), "random")["games"]
        for source in (
            "agent = lambda obs: obs.board.index(0)",
            "import functools\n@functools.wraps(lambda o: 0)\ndef a(o, c): return o.board.index(0)",
            "def agent(*args): return float(args[0].board.index(0))",
            "class A:\n  def __call__(self, o, c, depth=3): return o.board.index(0)\na = A()",
            b"\xef\xbb\xbf# caf\xc3\xa9\r\n" + LEFTMOST.replace("\n", "\r\n").encode(),
            b"# coding: latin-1\n# caf\xe9\n" + LEFTMOST.encode(),
        ):
            self.assertEqual(self.sound(self.agent(source), "random")["games"], expected, source)

    def test_an_agent_may_have_the_name_of_a_standard_module(self):
        (self.folder / "random.py").write_text(LEFTMOST)
        played = match("kaggle:random.py", "random", games=2, cwd=self.folder)
        self.assertEqual(json.loads(played.stdout)["a"]["forfeits"], 0, played.stderr)

    def test_an_agent_that_fails_loses_and_is_told_why_in_its_own_terms(self):
        for source, words in (
            ("def agent(obs, config):\n    return 1 / 0", "line 2, in agent"),
            ("def agent(obs, config): return 7", "returned 7, and the free columns are [0, 1,"),
            ("def agent(obs, config): pass", "returned None"),
            ("import io, sys\nsys.stderr = io.StringIO()\nagent = lambda: 1 / 0", "ZeroDivision"),
        ):
            played = match(self.agent(source), "random", games=2)
            self.assertEqual(json.loads(played.stdout)["lost"], 2)
            self.assertIn(words, played.stderr)

    def test_a_file_that_cannot_be_loaded_stops_the_match(self):
        for source, words in (
            ("%%writefile submission.py\n" + LEFTMOST, "%%writefile submission.py"),
            ("import no_such_package", "No module named 'no_such_package'"),
            ("depth = 3", "defines no function"),
            (LEFTMOST.encode("utf-16"), "encoding"),
        ):
            played = match(self.agent(source), "random")
            self.assertEqual((played.returncode, played.stdout), (1, ""))
            self.assertIn("cannot be loaded", played.stderr)
            self.assertIn(words, played.stderr)
