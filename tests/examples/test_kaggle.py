"""Agents as people write them, each played by `match` and by Kaggle's own package as referee."""

import contextlib
import io
import json
import os
import sys
import tarfile
import time
from unittest import mock

from agents import LEFTMOST, REMEMBERING, AgentTest, tar

# As it is imported, the package names each of its other games that lacks a dependency.
with contextlib.redirect_stdout(io.StringIO()):
    import kaggle_environments

OPPONENT = "def agent(obs): return [c for c in range(7) if not obs.board[c]][obs.step % 2 - 1]"
# Added to an agent, this writes down all that it is given.
WITNESS = """
def witness(obs, config, agent=agent):
    import json
    with open("seen", "a") as seen:
        print(json.dumps([obs, config, __name__]), file=seen)
    return agent(*[obs, config][: agent.__code__.co_argcount])
"""
NUMPY = "import numpy as np\ndef agent(obs): return "

VALID = (
    "agent = lambda obs: obs['board'].index(0)",
    "def other(obs): 1 / 0\n" + LEFTMOST + "DEPTH = 3\nif __name__ == '__main__': 1 / 0",
    "import functools\n@functools.wraps(lambda o: 0)\ndef a(o, c): return o.board.index(0)",
    "class A:\n  def __call__(self, o, c, depth=3): return o.board.index(0)\na = A()",
    "def agent(obs): return obs.board.index(0) or None",
    "class Column(int): pass\nagent = lambda obs: Column(obs.board.index(0))",
    "import random as r\nr.seed(4)\na = lambda o: r.choice([c for c in range(7) if o.board[c]<1])",
    "import copy\ndef agent(obs): return vars(copy.deepcopy(obs))['board'].index(0)",
    "def agent(obs):\n  print('4\\n' * 99_999, '\\udc80')\n  return obs.board.index(0)",
    "import sys\nsys.path.append('/x')\ndef a(o):\n  import helper\n  return helper.agent(o, 0)",
    NUMPY + "int(np.argmax(np.array(obs.board[:7]) == 0))",
    ("# café\n" + LEFTMOST).replace("\n", "\r\n").encode(),
)
# Each with what its author is told here.
INVALID = (
    (NUMPY + "np.argmax(np.array(obs.board[:7]) == 0)", "numpy.int64. Kaggle takes only Python's"),
    ("agent = lambda: 3.0", "of type float. Kaggle takes only Python's own int, so return int("),
    ("agent = lambda: True", "of type bool"),
    ("agent = lambda: '3'", "of type str"),
    ("agent = lambda: 7", "returned 7, and the free columns are [0, 1,"),
    ("agent = lambda: -1", "returned -1"),
    ("def agent(obs):\n  return 1 / 0", "line 2, in agent"),
    ("def agent(*args): return args[0].board.index(0)", "IndexError"),
    ("class A:\n  def act(self, obs): return 3\nagent = A().act", "2 positional arguments but 3"),
    ("def agent(obs):\n  import helper\n  return 3", "Import it at the top"),
    ("import sys\ndef agent(): sys.stdout.buffer.write(b'')", "Only print to them"),
    ("agent = lambda obs, config: len(config.__raw_path__) % 7", "no attribute '__raw_path__'"),
    ("HERE = __file__\n" + LEFTMOST, 'Use configuration["__raw_path__"]'),
    ("%%writefile submission.py\n" + LEFTMOST, "%%writefile submission.py"),
    ("import no_such_package", "No module named 'no_such_package'"),
    ("depth = 3", "defines no function"),
    (LEFTMOST.encode("utf-8-sig"), "UTF-8 with no byte-order mark"),
    (LEFTMOST.encode("utf-16"), "UTF-8 with no byte-order mark"),
    (b"# coding: latin-1\n# caf\xe9\n" + LEFTMOST.encode(), "UTF-8 with no byte-order mark"),
)


class SideBySide(AgentTest):
    def setUp(self):
        super().setUp()
        self.opponent = self.write("opponent.py", OPPONENT)
        self.write("helper.py", LEFTMOST)
        self.enterContext(contextlib.chdir(self.folder))

    def on_kaggle(self, file, **configuration):
        """For each seat: the moves, whether the agent forfeited, and the winner's seat."""
        games = []
        for seat in (1, 2):
            episode = kaggle_environments.make("connectx", configuration)
            # On Kaggle each episode has a process to itself. The referee fails on a float.
            with mock.patch.object(sys, "path", list(sys.path)), contextlib.suppress(TypeError):
                episode.run([str(file), str(self.opponent)][:: 1 if seat == 1 else -1])
            sys.modules.pop("helper", None)
            is_forfeit = episode.state[seat - 1].status != "DONE"
            steps = [it for it in episode.steps[1:] if it[seat - 1].reward is not None]
            moves = "".join(str(step[ply % 2].action + 1) for ply, step in enumerate(steps))
            winners = [number for number in (1, 2) if episode.state[number - 1].reward == 1]
            games.append((moves, is_forfeit, 3 - seat if is_forfeit else next(iter(winners), None)))
        return games

    def here(self, file, *flags):
        flags = ("--json", "--openings=empty", *flags)
        played = self.match(f"kaggle:{file}", f"kaggle:{self.opponent}", 2, flags)
        games = json.loads(played.stdout)["games"] if played.stdout else []
        return [(it["moves"], "forfeit" in it, it["winner"]) for it in games], played

    def seen(self):
        """All that a witness has been given since the last call, with the keys in their order."""
        lines = (self.folder / "seen").read_text().splitlines()
        os.remove("seen")
        return lines

    def test_a_valid_agent_plays_the_same_games(self):
        for source in VALID:
            with self.subTest(source):
                self.use_numpy("numpy" in str(source))
                file = self.write("submission.py", source)
                games = self.on_kaggle(file)
                self.assertEqual([is_forfeit for _, is_forfeit, _ in games], [False] * 2)
                self.assertEqual(self.here(file)[0], games)

    def test_an_invalid_agent_never_moves_and_its_author_is_told_why(self):
        for source, words in INVALID:
            with self.subTest(source):
                self.use_numpy("numpy" in str(source))
                file = self.write("submission.py", source)
                on_kaggle, (games, played) = self.on_kaggle(file), self.here(file)
                self.assertEqual(on_kaggle, [("", True, 2), ("7", True, 1)])
                self.assertIn(words, played.stderr)
                if "cannot be loaded" in played.stderr:
                    self.assertEqual((played.returncode, played.stdout), (1, ""))
                else:
                    self.assertEqual(games, on_kaggle)

    def test_an_agent_loses_at_the_move_at_which_its_column_is_full(self):
        file = self.write("submission.py", "def agent(obs): pass")
        games, played = self.here(file)
        self.assertEqual(games, self.on_kaggle(file))
        self.assertIn("None, which Kaggle takes for column 0, and that is full", played.stderr)

    def test_an_agent_with_a_memory_sees_the_same_with_default_flags(self):
        file = self.write("submission.py", REMEMBERING + WITNESS)
        games, expected = self.on_kaggle(file), self.seen()
        report = json.loads(self.match(f"kaggle:{file}", f"kaggle:{self.opponent}", 2).stdout)
        self.assertEqual([it["moves"] for it in report["games"]], [it[0] for it in games])
        # Its trial is over after one turn.
        self.assertEqual(self.seen(), expected[:1] + expected)

    def test_an_agent_sees_the_same_on_another_board(self):
        file = self.write("submission.py", LEFTMOST + WITNESS)
        games, expected = self.on_kaggle(file, columns=9, rows=5), self.seen()
        self.assertEqual(self.here(file, "--board=9x5")[0], games)
        self.assertEqual(list(map(json.loads, self.seen())), list(map(json.loads, expected)))

    def test_the_bank_pays_for_slow_moves_until_it_is_empty(self):
        # Both measure by this clock, so the agent can take its seconds without anyone waiting.
        slow = """
import time
def agent(obs):
    time.perf_counter = lambda now=time.perf_counter: now() + %s
    return obs.board.index(0)
"""
        late = mock.patch("kaggle_environments.agent.perf_counter", lambda: time.perf_counter())
        for seconds, banks, is_valid in ((3, [60, 59, 58], True), (27, [60, 35, 10], False)):
            file = self.write("submission.py", slow % seconds + WITNESS)
            with late, mock.patch("time.perf_counter", time.perf_counter):
                games = self.on_kaggle(file)
            self.assertEqual([is_forfeit for _, is_forfeit, _ in games], [not is_valid] * 2)
            expected = [round(json.loads(it)[0]["remainingOverageTime"]) for it in self.seen()]
            self.assertEqual(expected[:3], banks)
            self.assertEqual(self.here(file)[0], games)
            self.assertEqual(
                [round(json.loads(it)[0]["remainingOverageTime"]) for it in self.seen()], expected
            )
        games, played = self.here(file, "--overage=0s")
        self.assertEqual(games, [("", True, 2), ("7", True, 1)])
        self.assertIn("had 2s and 0.00 s of --overage", played.stderr)

    def test_an_archive_plays_as_its_files_do(self):
        main = """
            import json, pathlib
            from lib.choice import choose
            def agent(obs, config):
                order = pathlib.Path(config["__raw_path__"]).with_name("order.json").read_text()
                return choose(json.loads(order), obs.board)
        """
        choice = "def choose(order, board): return next(c for c in order if not board[c])"
        files = {"./main.py": main, "lib/choice.py": choice, "order.json": "[3,2,4,1,5,0,6]"}
        with tarfile.open(fileobj=io.BytesIO(tar(files))) as archive:
            archive.extractall("unpacked")
        games = self.on_kaggle(self.folder / "unpacked/main.py")
        self.assertEqual([is_forfeit for _, is_forfeit, _ in games], [False] * 2)
        self.assertEqual(self.here(self.write("submission.tar.gz", tar(files)))[0], games)
