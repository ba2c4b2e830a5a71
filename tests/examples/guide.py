"""A reader's shell: an empty folder, with `connect4` and `connect4-bots` on the path."""

import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

from support import BOTS, ServerTest


class GuideTest(ServerTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.tools = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.tools / "connect4").symlink_to(os.environ["CONNECT4_BIN"])
        (self.tools / "connect4-bots").symlink_to(BOTS)
        (self.tools / "python3").symlink_to(Path(sys.executable).resolve())

    def shell(self, command):
        """Starts one command in the shell's place, so that signals reach it."""
        folder, tools = (shlex.quote(str(it)) for it in (self.folder, self.tools))
        return self.start("sh", "-c", f'cd {folder} && PATH={tools}:"$PATH" && exec {command}')

    def edited(self, command, changes):
        """Each pattern must be found, or the command could go to someone else's server."""
        for pattern, replacement in changes.items():
            command, count = re.subn(pattern, replacement, command)
            self.assertGreater(count, 0, f"{pattern} is not in {command}")
        return command
