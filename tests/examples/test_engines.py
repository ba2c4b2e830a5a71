"""The example engines, and what `match` does for Kaggle agents that Kaggle has no need to."""

import json
import subprocess
import sys

from agents import FORGETFUL, LEFTMOST, REMEMBERING, AgentTest, tar
from support import ROOT

EXAMPLES = ROOT / "bots/examples/engines"
PYTHON_ENGINE = f"'{sys.executable}' '{EXAMPLES / 'engine.py'}'"
# Each counts its turns in another place.
COUNTERS = (
    "turns = 0\ndef count():\n  global turns\n  turns += 1",
    "def count(turns=[]): turns.append(0)",
    "def count(): count.turns = getattr(count, 'turns', 0) + 1",
    "class Notes: turns = 0\ndef count(): Notes.turns += 1",
    "def make(n):\n  def count():\n    nonlocal n\n    n += 1\n  return count\ncount = make(0)",
    "import itertools\nturns = itertools.count()\ndef count(): next(turns)",
    "import array\nturns = array.array('i', [0])\ndef count(): turns[0] += 1",
    "import helper\ndef count(): helper.turns += 1",
    "def count():\n  import sys\n  sys.turns = getattr(sys, 'turns', 0) + 1",
    "def count():\n  open('turns', 'a').write('.')\n  return len(open('turns').read())",
)


class Engines(AgentTest):
    def test_the_examples_play_whole_games(self):
        report = self.sound(PYTHON_ENGINE, f"node '{EXAMPLES / 'engine.mjs'}'", games=20)
        self.assertEqual(len(report["games"]), 20)

    def test_the_examples_play_all_rules(self):
        agent = f"kaggle:{EXAMPLES / 'kaggle_agent.py'}"
        for engine in (PYTHON_ENGINE, f"node '{EXAMPLES / 'engine.mjs'}'", agent):
            self.sound(engine, "random", flags=("--board", "9x8"))
            games = self.sound(engine, "medium", 20, ("--board=4x4", "--pop-out"))["games"]
            self.assertTrue(any(not game["moves"].isdigit() for game in games), "none had a pop")
            games = self.sound(engine, agent, 20, ("--board=4x4", "--pop-out"))["games"]
            self.assertIn("full", [game["reason"] for game in games])

    def test_an_agent_sees_a_board_of_the_size_in_play_and_is_said_not_to_pop(self):
        agent = self.agent("""
            import json
            def agent(obs, config):
                assert (config.columns, config.rows, config.inarow) == (5, 4, 4)
                with open("seen", "a") as seen:
                    print(json.dumps(obs.board), file=seen)
                return obs.board.index(0)
        """)
        played = self.match(agent, "random", 10, ("--json", "--board", "5x4", "--pop-out"))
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
        # The turns before those are its trial.
        seen = (self.folder / "seen").read_text().splitlines()[-len(expected) :]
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
                return int(np.random.choice([c for c in range(7) if obs.board[c] == 0]))
        """)
        self.use_numpy()
        report = self.sound(agent, agent, 20)
        self.assertEqual(report["pairs"], [0, 0, 10, 0, 0])
        self.assertNotIn("needs_empty_board", report["a"])

    def test_an_agent_with_a_memory_is_even_with_its_twin_and_each_game_counts_once(self):
        twins = self.agent(REMEMBERING), self.agent(FORGETFUL, "twin.py")
        report = self.sound(*twins, games=40)
        self.assertEqual([game["opening"] for game in report["games"]], [""] * 40)
        self.assertEqual((report["pairs"], report["repeats"]), ([0, 0, 1, 0, 0], 38))
        self.assertEqual((report["won"], report["lost"], report["elo_error"]), (1, 1, None))
        text = self.match(*twins, 40, ()).stdout
        for words in ("A keeps notes", "on the empty board", "38 more", "too few different games"):
            self.assertIn(words, text)

    def test_an_agent_with_a_memory_gets_no_verdict_from_openings_that_are_forced_on_it(self):
        twins = self.agent(REMEMBERING), self.agent(FORGETFUL, "twin.py")
        for flag in ("--openings=drawn", "--pop-out"):
            text = self.match(*twins, 20, (flag, "--sprt=0,400")).stdout
            self.assertIn("Verdict  None, since an agent was shown what Kaggle never shows", text)
            self.assertNotIn("±", text.split("SPRT")[0])

    def test_a_memory_is_found_wherever_it_is_kept(self):
        self.write("helper.py", "turns = 0")
        for counter in COUNTERS:
            agent = self.agent(
                f"{counter}\ndef agent(obs):\n  count()\n  return obs.board.index(0)"
            )
            report = self.sound(agent, "random", 2)
            self.assertEqual(report["a"].get("needs_empty_board"), "remembers", counter)

    def install(self, name, source):
        self.env["PYTHONPATH"] = str(self.write(f"site-packages/{name}", source).parent)

    def test_a_memory_in_an_installed_package_is_found_and_ends_with_its_game(self):
        self.install("brain.py", REMEMBERING)
        agent = self.agent("import brain\ndef agent(obs): return brain.agent(obs)")
        report = self.sound(agent, "random")
        self.assertEqual(report["a"].get("needs_empty_board"), "remembers")
        twin = self.sound(self.agent(FORGETFUL), "random", flags=["--openings=empty"])
        self.assertEqual(report["games"], twin["games"])

    def test_a_package_that_only_sets_itself_up_is_no_memory(self):
        lazy = "orders, unread = {}, iter('')\ndef order(n): return orders.setdefault(n, range(n))"
        self.install("lazy.py", lazy)
        agent = self.agent("""
            import lazy
            def agent(obs):
                return next(c for c in lazy.order(7 + (obs.step > 1)) if not obs.board[c])
        """)
        self.assertNotIn("needs_empty_board", self.sound(agent, "random", 2)["a"])

    def test_compiled_code_remembers_nothing_of_the_last_game(self):
        source = self.write("notes.c", "int games; int begin(void) { return ++games; }")
        subprocess.run(("cc", "-shared", "-fPIC", source, "-o", f"{source}.so"), check=True)
        begin = "import ctypes\nassert ctypes.CDLL('./notes.c.so').begin() == 1\n"
        report = self.sound(self.agent(begin + LEFTMOST), "random", 2)
        self.assertEqual(report["a"]["needs_empty_board"], "remembers")

    def test_tables_classes_logs_and_chance_are_no_memory(self):
        agent = self.agent("""
            import copy, dataclasses, logging, random
            from math import inf
            log, chance, ORDER = logging.getLogger("agent"), random.Random(1), [3, 2, 4, 1, 5, 0, 6]
            @dataclasses.dataclass
            class Board:
                cells: list
            def agent(obs, config):
                log.warning("thinking")
                print(obs.step, file=open("log", "a"))
                cells = copy.deepcopy(Board(obs.board)).cells
                return chance.choice([column for column in ORDER if not cells[column]])
        """)
        self.assertEqual(
            [len(it["opening"]) for it in self.sound(agent, "random")["games"]], [4] * 4
        )

    def test_an_agent_that_knows_only_its_own_line_begins_on_the_empty_board(self):
        agent = self.agent("""
            def agent(obs):
                assert obs.step < 2 or obs.mark in obs.board[::7]
                return obs.board.index(0)
        """)
        self.assertEqual(
            self.sound(agent, "random", 20)["a"]["needs_empty_board"], "fails_at_openings"
        )

    def test_an_opening_does_not_spare_an_agent_the_move_at_which_it_fails(self):
        agent = self.agent("def agent(obs): return obs.board.index(0) + 0 // sum(obs.board)")
        report = json.loads(self.match(agent, "random").stdout)
        self.assertEqual(
            (report["a"]["needs_empty_board"], report["a"]["forfeits"]), ("fails_early", 2)
        )

    def test_an_agent_that_is_started_in_the_middle_may_set_itself_up_on_its_first_turn(self):
        agent = self.agent("""
            def agent(obs, config):
                global mark
                if obs.step < 2:
                    mark = obs.mark
                assert mark == obs.mark
                return obs.board.index(0)
        """)
        games = self.sound(agent, "random", flags=["--openings=drawn"])["games"]
        self.assertEqual(games, self.sound(self.agent(LEFTMOST), "random")["games"])

    def test_a_helper_remembers_nothing_of_the_last_game(self):
        files = {"main.py": "from brain.own import agent", "brain/own.py": REMEMBERING}
        games = self.sound(self.agent(tar(files), "a.tar.gz"), "random", 6)["games"]
        twin = self.sound(self.agent(FORGETFUL), "random", 6, ["--openings=empty"])
        self.assertEqual(games, twin["games"])
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_an_agent_may_have_the_name_of_a_standard_module(self):
        self.write("random.py", LEFTMOST)
        self.sound("kaggle:random.py", "random", games=2)

    def test_an_agent_that_gives_no_legal_answer_ends_a_long_match(self):
        played = self.match(self.agent("agent = lambda: 3.0"), "random", 200)
        self.assertEqual(played.returncode, 1)
        self.assertIn("gave no legal answer in 20 games", played.stderr)
