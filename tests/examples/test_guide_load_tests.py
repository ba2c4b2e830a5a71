"""The steps of docs/load-tests.md, in their order, with fewer games for less time."""

import json
import re
from xml.etree import ElementTree

from guide import GuideTest
from manual import commands

SMALL = {r"--games \d+": "--games 2", r"--duration \w+": "--duration 1s"}
QUICK_PEOPLE = {"--mix people": "--mix people --think 100ms", r"--ramp-up \w+": "--ramp-up 100ms"}
# No test may depend on the speed of its machine.
ANY_LATENCY = {r"--max-p99 \w+": "--max-p99 1h"}


class LoadTestsGuide(GuideTest):
    def load(self, command, changes, status=0):
        command = self.edited(command, changes | {r"http://127\.0\.0\.1:8090": self.site})
        return self.output(self.shell(command), status)

    def test_a_server_is_loaded_searched_and_gated(self):
        serve, day, rush, search, save, gate = commands("load-tests.md")
        server = self.shell(self.edited(serve, {":8090": ":0"}))
        self.site = re.fullmatch(r"listening on (\S+)\n", server.stdout.readline())[1]

        report = self.load(day, SMALL | QUICK_PEOPLE)
        self.assertRegex(report, r"(?s)\nLatency .* p99 .*\nPassed: 0 errors\n$")
        self.assertIn("Latency over time", (self.folder / "load.html").read_text())

        report = self.load(rush, {r"\b(30s|1m):(\d)\d+": r"300ms:\2", r"\b0s:3000": "0s:3"})
        self.assertEqual(re.findall(r"^  \w+:(\d) .* 0 errors$", report, re.M), list("5533"))

        most = {r"--max-games \d+": "--max-games 3"}
        report = self.load(search, SMALL | QUICK_PEOPLE | ANY_LATENCY | most)
        self.assertIn("Capacity: 3 games.", report)

        self.load(save, SMALL)
        baseline = self.folder / "old.json"
        baseline.write_text(json.dumps(json.loads(baseline.read_text()) | {"moves_per_s": 1000}))
        self.load(gate, SMALL | ANY_LATENCY, status=1)
        cases = ElementTree.parse(self.folder / "load.xml").iter("testcase")
        failures = {case.get("name"): case.findtext("failure") for case in cases}
        self.assertIn("Moves a second regressed from 1,000", failures.pop("--baseline"))
        self.assertEqual(failures, dict.fromkeys(("complete", "no errors", "--max-p99")))
