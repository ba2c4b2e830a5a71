"""Kaggle agents in files and archives, and the commands that play them."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import textwrap
import unittest
from pathlib import Path

from support import BOTS, PATIENCE_S

LEFTMOST = "def agent(observation, configuration):\n    return observation.board.index(0)\n"
# The next two play as near as they can to the column with the most of the opponent's discs.
FOLLOW = """
def follow(board, mark):
    crowded = max(range(7), key=lambda column: list(board[column::7]).count(3 - mark))
    return min((c for c in range(7) if not board[c]), key=lambda c: abs(c - crowded))
"""
FORGETFUL = FOLLOW + "def agent(obs): return follow(obs.board, obs.mark)\n"
# This one keeps a board of its own, and takes one disc a turn from the observation.
REMEMBERING = (
    FOLLOW
    + """
own = [0] * 42
def agent(obs):
    for cell in [cell for cell in range(42) if obs.board[cell] != own[cell]][-1:]:
        own[cell] = 3 - obs.mark
    column = follow(own, obs.mark)
    own[max(cell for cell in range(column, 42, 7) if not own[cell])] = obs.mark
    return column
"""
)


def tar(files, mode="w:gz"):
    """A value is a file's text, or the fields of a member of another kind."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            member, is_text = tarfile.TarInfo(name), isinstance(content, str)
            data = textwrap.dedent(content).encode() if is_text else b""
            for field, value in ({"size": len(data)} if is_text else content).items():
                setattr(member, field, value)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


class AgentTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" it's")))
        self.temporary = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.env = os.environ | {"TMPDIR": str(self.temporary)}
        self.use_numpy(False)

    def use_numpy(self, is_needed=True):
        """Where it is installed, it makes every agent slower to start."""
        folder = Path(sys.prefix if is_needed else sys.base_prefix) / "bin"
        self.env["PATH"] = f"{folder}:{os.environ['PATH']}"

    def write(self, name, source):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(source if isinstance(source, bytes) else textwrap.dedent(source).encode())
        return file

    def agent(self, source, name="submission.py"):
        return f"kaggle:{self.write(name, source)}"

    def tool(self, *arguments):
        pipes = {"capture_output": True, "text": True, "timeout": PATIENCE_S}
        return subprocess.run((BOTS, *arguments), cwd=self.folder, env=self.env, **pipes)

    def match(self, a, b, games=4, flags=("--json",)):
        return self.tool("match", a, b, f"--games={games}", "--concurrency=1", "--review=0", *flags)

    def sound(self, a, b, games=4, flags=()):
        played = self.match(a, b, games, ("--json", "--move-time=60s", *flags))
        self.assertEqual(played.returncode, 0, played.stderr)
        report = json.loads(played.stdout)
        self.assertEqual([report[side]["forfeits"] for side in "ab"], [0, 0], played.stderr)
        return report
