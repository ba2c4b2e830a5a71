"""The files that earlier releases wrote, beside their stores, are still read."""

import contextlib
import json
import os
import shutil
import socket
import sqlite3
import ssl
import tempfile
import urllib.error
from pathlib import Path

from support import BOTS, PATIENCE_S, ROOT, ServerTest

FIXTURES = ROOT / "tests/fixtures"
SERVER = os.environ["CONNECT4_BIN"]


class EarlierFiles(ServerTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def copy(self, name):
        return shutil.copy(FIXTURES / name, self.folder)

    def serve_restored(self, name):
        """Serves the backup in that folder, and says what was made in it."""
        backups = shutil.copytree(FIXTURES / name, self.folder / "backups")
        [backup], store = backups.glob("*.db"), self.folder / "store.db"
        self.output(self.start(SERVER, "restore", backup, "--store", store))
        with contextlib.closing(sqlite3.connect(store)) as file, file:
            # Or these would rightly have expired by now.
            file.execute("UPDATE rooms SET expires_at = 4e9")
            file.execute("UPDATE events SET changed_at = 4e9")
        self.serve(store=store)
        return json.loads((FIXTURES / f"{name}.json").read_text())

    def test_a_load_report_of_other_rules_is_a_baseline(self):
        self.serve()
        baseline = FIXTURES / "load-report-2.json"
        flags = ("--games=2", "--think=20ms", "--duration=1s", "--board=5x4", "--pop-out")
        load = self.start(
            BOTS,
            "load",
            "--url",
            self.url,
            *flags,
            "--timeout=60s",
            "--baseline",
            baseline,
            "--json",
        )
        report, old = json.loads(load.stdout.read()), json.loads(baseline.read_text())
        self.output(load)
        figures = {figure["name"]: figure["baseline"] for figure in report["baseline"]["figures"]}
        self.assertEqual(figures["p99_ms"], old["latency_ms"]["p99"])
        cpu = "cpu_ms_per_player_minute"
        self.assertEqual(figures[cpu], old["server"][cpu])
        self.assertNotIn("baseline", " ".join(report["warnings"]))

    def test_a_tournaments_journal_spares_all_its_games(self):
        journal = self.copy("tournament-1.jsonl")
        flags = ("--games=8", "--seed=5", "--move-time=60s", "--journal", journal, "--json")
        tournament = self.start(BOTS, "tournament", "easy", "random", "yes 1", *flags)
        engines = json.loads(tournament.stdout.read())["engines"]
        self.assertIn("after the 24 games", self.output(tournament))
        table = [(row["engine"], row["points"], row["forfeits"]) for row in engines]
        self.assertEqual(table, [("easy", 32, 0), ("random", 16, 0), ("yes 1", 0, 15)])

    def test_a_stored_certificate_is_shown_and_no_other_is_ordered(self):
        store = self.copy("certificate-1.db")
        authority = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        port = authority.getsockname()[1]
        with contextlib.closing(sqlite3.connect(store)) as file, file:
            # The record's name holds the address of the authority, which had another port.
            rename = "UPDATE secrets SET name = CAST(replace(name, ':40833/', ?) AS BLOB)"
            file.execute(rename, [f":{port}/"])
            [(record,)] = file.execute("SELECT value FROM secrets WHERE instr(name, 'certificate')")
        server = self.start(
            *(SERVER, "--listen=127.0.0.1:0", "--redirect-from=none", "--store", store),
            *("--domain=play.connect4.test", f"--acme-directory=https://127.0.0.1:{port}/dir"),
        )
        address = ("127.0.0.1", int(server.stdout.readline().rsplit(":", 1)[1]))
        self.assertIn(ssl.get_server_certificate(address, timeout=PATIENCE_S).encode(), record)
        server.terminate()
        self.assertNotIn("ordering a certificate", self.output(server))

    def test_a_daily_backup_is_restored_without_what_its_list_has_erased(self):
        made = self.serve_restored("backups-1")
        self.assertEqual(self.get(f"/api/rooms/{made['game']}/games/1")["players"], ["Guest", "Bo"])
        standings = self.get(f"/api/events/{made['event']}")["standings"]
        self.assertEqual([row["name"] for row in standings], ["Stays"])
        with self.assertRaisesRegex(urllib.error.HTTPError, "404"):
            self.get(f"/api/rooms/{made['closed']}")

    def test_a_daily_backup_is_restored_with_the_key_that_its_list_has_replaced(self):
        keys = self.serve_restored("backups-2")
        wins = {which: self.get("/api/me", key)["record"]["won"] for which, key in keys.items()}
        self.assertEqual(wins, {"old": 0, "new": 1})
