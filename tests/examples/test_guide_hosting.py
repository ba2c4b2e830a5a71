"""Follows docs/hosting.md in one shell, from the download to an upgrade.

Every command is the page's own. These stand in for what a test cannot have:
- The download is an archive that holds a link to the server under test.
- The domain is localhost, and Pebble is its certificate authority.
- Ports 443 and 80 are spare ones on loopback, set as the page says to do without root.
- `sudo` only checks that the file which it is given is a program.
- The room's code is that of a room which the test has played in.
"""

import contextlib
import hashlib
import json
import os
import platform
import re
import signal
import socket
import ssl
import subprocess
import tarfile
import tempfile
import time
import unittest
import urllib.error
import urllib.request
from pathlib import Path

from websockets.sync.client import connect

from manual import DOCS, commands
from support import PATIENCE_S

DONE = "the block has ended"


def free_ports(count):
    """Pebble must be told the server's ports, and cannot choose its own."""
    with contextlib.ExitStack() as held:
        taken = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [it.getsockname()[1] for it in taken]


def eventually(attempt):
    deadline = time.monotonic() + PATIENCE_S
    while True:
        try:
            return attempt()
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def receive(player, holds):
    while not holds(message := json.loads(player.recv(PATIENCE_S))):
        assert message["type"] != "error", message
    return message


class HostingGuide(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.roots = self.home / "roots.pem"
        self.port, self.plain_port, acme, management = free_ports(4)
        self.site = f"https://localhost:{self.port}"
        self.start_authority(acme, management)
        self.download()
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "SSL_CERT_FILE": str(self.roots),
            "CONNECT4_ACME_DIRECTORY": f"https://localhost:{acme}/dir",
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.shell = self.start("bash", "-e", env=variables, text=True, **pipes)
        self.type('sudo() { test -x "${@: -1}"; }; cd ~/downloads')

    def start(self, *command, **options):
        """Whatever it starts in turn ends with the test too."""
        process = self.enterContext(subprocess.Popen(command, start_new_session=True, **options))
        self.addCleanup(os.killpg, process.pid, signal.SIGKILL)
        return process

    def start_authority(self, acme, management):
        key, settings = self.home / "pebble.key", self.home / "pebble.json"
        make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=ca"
        make += " -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE"
        files = ["-keyout", key, "-out", self.roots]
        subprocess.run([*make.split(), *files], check=True, capture_output=True)
        pebble = {
            "listenAddress": f"127.0.0.1:{acme}",
            "managementListenAddress": f"127.0.0.1:{management}",
            "certificate": str(self.roots),
            "privateKey": str(key),
            "tlsPort": self.port,
            "httpPort": self.plain_port,
        }
        settings.write_text(json.dumps({"pebble": pebble}))
        prompt = {"PATH": os.environ["PATH"], "PEBBLE_VA_NOSLEEP": "1"}
        prompt["PEBBLE_WFE_NONCEREJECT"] = "0"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.start("pebble", "-config", settings, env=prompt, **quiet)
        eventually(lambda: self.fetch(f"https://localhost:{acme}/dir"))
        root = eventually(lambda: self.fetch(f"https://localhost:{management}/roots/0"))
        self.roots.write_text(self.roots.read_text() + root)

    def download(self):
        name = f"connect4-1.2.3-linux-{platform.machine()}"
        archive = self.home / "downloads" / f"{name}.tar.gz"
        archive.parent.mkdir()
        program = tarfile.TarInfo(f"{name}/connect4")
        program.type, program.linkname = tarfile.SYMTYPE, os.environ["CONNECT4_BIN"]
        with tarfile.open(archive, "w:gz") as tar:
            tar.addfile(program)
        checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
        Path(f"{archive}.sha256").write_text(f"{checksum}  {archive.name}\n")

    def type(self, block):
        """Gives what the shell prints. It ends at the first command that fails."""
        block = block.replace("play.example.org", "localhost")
        self.shell.stdin.write(f"{block}\necho {DONE}\n")
        self.shell.stdin.flush()
        output = ""
        for line in self.shell.stdout:
            if line.strip() == DONE:
                return output
            output += line
        self.fail(f"{block} failed:\n{output}")

    def trust(self):
        return ssl.create_default_context(cafile=self.roots)

    def fetch(self, url, body=None):
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(0, self.trust())
        data = body and json.dumps(body).encode()
        request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
        with urllib.request.build_opener(*handlers).open(request, timeout=PATIENCE_S) as answer:
            return answer.read().decode()

    def go_online(self, start):
        self.type(start)
        return eventually(lambda: self.fetch(self.site))

    def play_a_move(self, line):
        """The guest says `line`. Gives the room's code."""
        url = f"wss://localhost:{self.port}/ws"
        with (
            connect(url, ssl=self.trust(), proxy=None) as host,
            connect(url, ssl=self.trust(), proxy=None) as guest,
        ):
            host.send(json.dumps({"type": "create"}))
            room = receive(host, lambda it: it["type"] == "joined")["room"]
            guest.send(json.dumps({"type": "join", "room": room}))
            guest.send(json.dumps({"type": "chat", "text": line}))
            receive(host, lambda it: it.get("text") == line)
            host.send(json.dumps({"type": "move", "column": 4, "ply": 0}))
            receive(guest, lambda it: it.get("moves") == "4")
        return room

    def moves_in(self, room):
        return json.loads(self.fetch(f"{self.site}/api/rooms/{room}"))["moves"]

    def test_a_site_goes_online_and_is_looked_after(self):
        blocks = commands("hosting.md")
        unpack, settings, setcap, start, check, pages, stop = blocks[:7]
        reports, punish, back_up, restore, put_aside = blocks[7:]
        self.assertRegex(self.type(unpack), r"OK\nconnect4 \d")
        self.type(settings + setcap)
        forwarded = re.search("`(export CONNECT4_LISTEN.*?)`", (DOCS / "hosting.md").read_text())[1]
        forwarded = forwarded.replace("0.0.0.0:8443", f"127.0.0.1:{self.port}")
        forwarded = forwarded.replace("0.0.0.0:8080", f"127.0.0.1:{self.plain_port}")
        self.type(f"echo '{forwarded}:{self.port}' >>settings")
        self.assertIn("<title>Our Connect Four</title>", self.go_online(start))
        self.assertRegex(self.type(check), r"(?s)is healthy.*a certificate is in use")
        kept, rude = self.play_a_move("Good luck"), self.play_a_move("You oaf")

        self.type(pages + stop)
        self.assertIn("House rules", self.go_online(start))
        self.assertIn("Be kind.", self.fetch(f"{self.site}/about/rules"))
        self.fetch(f"{self.site}/api/reports", {"room": rude})
        self.assertRegex(self.type(reports), rf"(?s)room {rude}.*guest.*You oaf")
        # Before the room is closed, so that the restore has something to close again.
        self.assertIn("2 rooms", self.type(back_up))
        self.assertIn("restricted", self.type(punish.replace("k7pq2xwm", rude)))

        self.type(stop + "rm -r data")
        self.assertIn("will repeat the erasures since then (1)", self.type(restore))
        self.go_online(start)
        self.assertEqual(self.moves_in(kept), "4")
        with self.assertRaises(urllib.error.HTTPError) as refusal:
            self.moves_in(rude)
        self.assertEqual(refusal.exception.code, 404)

        self.type(stop + put_aside + "cd ~/downloads\n" + unpack + setcap)
        self.go_online(start)
        self.assertEqual(self.moves_in(kept), "4")
        self.assertEqual(self.type("cat log").count("ordering a certificate"), 1)
