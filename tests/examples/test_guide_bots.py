"""The steps of docs/bots.md, in their order, on a server of the test's own."""

import json
import re
import urllib.request

from guide import GuideTest
from manual import commands
from support import BOTS, PATIENCE_S

PAGE = "bots.md"


class BotsGuide(GuideTest):
    def post(self, path, body, token=""):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        request = urllib.request.Request(self.site + path, json.dumps(body).encode(), headers)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=PATIENCE_S) as response:
            return json.loads(response.read() or "null")

    def test_an_engine_is_measured_put_online_and_entered(self):
        match, tournament, stay, enter = commands(PAGE)
        (self.folder / "engine.py").write_text(commands(PAGE, "python")[0])

        [shown] = commands(PAGE, "text")
        self.assertIn(shown, self.output(self.shell(match)))
        self.assertIn("4 entries played 120 games", self.output(self.shell(tournament)))
        self.assertIn("python3 engine.py", (self.folder / "report.html").read_text())

        self.serve()
        bot = self.shell(self.edited(stay, {"http://localhost:8080": self.site}))
        room = re.fullmatch(r"Waiting in room .*/r/(\w+)\n", bot.stdout.readline())[1]
        self.output(self.start(BOTS, "play", "--url", self.url, "--room", room))
        game = self.get(f"/api/rooms/{room}/games/1")
        self.assertEqual(game["players"][0], "Copycat")
        self.assertIn(game["result"]["reason"], ("four", "full"))
        bot.terminate()
        self.output(bot)

        terms = {"name": "Cup", "format": "round_robin", "rules": {"start": "balanced"}}
        clock = {"initial_s": 600, "increment_s": 0}
        made = self.post("/api/events", terms | {"clock": clock, "rest_s": 0})
        link = f"{self.site}/e/{made['event']}"
        bot = self.shell(self.edited(enter, {r"http://localhost:8080/e/\w+": link}))
        rival = self.start(BOTS, "play", "--event", link)
        for entrant in (bot, rival):
            self.assertEqual(entrant.stdout.readline(), f"In event {link}\n")
        self.post(f"/api/events/{made['event']}/start", {}, made["token"])
        self.assertRegex(self.output(bot), r"The event is over\. Rank [12] of 2\.")
        self.output(rival)
