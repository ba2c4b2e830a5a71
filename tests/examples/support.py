"""A real server for each test, and the programs that play on it."""

import json
import os
import subprocess
import unittest
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BOTS = os.environ["CONNECT4_BOTS_BIN"]
PATIENCE_S = 120


class ServerTest(unittest.TestCase):
    def setUp(self):
        self.serve()

    def serve(self, *flags, listen="127.0.0.1:0", store="memory"):
        command = (os.environ["CONNECT4_BIN"], "--listen", listen, "--store", store)
        self.server = self.start(*command, *flags)
        self.site = self.server.stdout.readline().removeprefix("listening on ").strip()
        self.assertRegex(self.site, r"^http://127\.0\.0\.1:\d+$")
        self.url = self.site.replace("http", "ws") + "/ws"

    def start(self, *command):
        """Starts a program that ends with the test at the latest."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        # A proxy in the environment is not for loopback.
        process = subprocess.Popen(command, text=True, env={**os.environ, "no_proxy": "*"}, **pipes)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def output(self, process, status=0):
        out, errors = process.communicate(timeout=PATIENCE_S)
        self.assertEqual(process.returncode, status, out + errors)
        return out + errors

    def get(self, path, key=None):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        request = urllib.request.Request(self.site + path, headers=headers)
        with direct.open(request, timeout=PATIENCE_S) as response:
            return json.load(response)
