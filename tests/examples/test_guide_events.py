"""The season that events.md rehearses, played by the page's own commands."""

import csv
import os
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from manual import commands
from support import BOTS, PATIENCE_S, ServerTest


class Rehearsal(ServerTest):
    def run_the_page(self):
        script = "".join(commands("events.md"))
        self.assertEqual(script.count("http://localhost:8080"), 1)
        script = script.replace("http://localhost:8080", self.site)
        (self.folder / "connect4-bots").symlink_to(BOTS)
        shell = subprocess.Popen(
            ("bash", "-euo", "pipefail", "-c", script),
            cwd=self.folder,
            env={**os.environ, "PATH": f"{self.folder}:{os.environ['PATH']}", "no_proxy": "*"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        try:
            out, errors = shell.communicate(timeout=PATIENCE_S)
        finally:
            # A failure leaves its bots waiting for their event.
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
        self.assertEqual(shell.returncode, 0, out + errors)
        return out.splitlines()[0].removeprefix(f"{self.site}/e/").removesuffix("?projector")

    def points_in(self, file):
        with (self.folder / file).open(encoding="utf-8-sig", newline="") as rows:
            return {row["name"]: int(row["points"]) for row in csv.DictReader(rows)}

    def test_two_nights_add_up_to_a_season(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        night = self.get(f"/api/events/{self.run_the_page()}")
        cup = self.get(f"/api/events/{night['next']}")
        self.assertEqual((night["status"], night["games"], night["corrections"]), ("over", 8, 1))
        self.assertEqual((cup["status"], cup["format"]), ("over", "knockout"))

        first, second = (
            {row["name"]: row["points"] for row in event["standings"]} for event in (night, cup)
        )
        self.assertEqual(set(first), {"Ann", "Bo", "Cy", "Dee"})
        self.assertEqual(sum(first.values()), 16)
        self.assertEqual(self.points_in("standings.csv"), first)
        totals = {name: first[name] + second[name] for name in first}
        self.assertEqual(self.points_in("season.csv"), totals)
        seeded = sorted(cup["standings"], key=lambda row: row["seed"])
        self.assertEqual([row["name"] for row in seeded], list(first))
