"""The examples of earlier releases still play, as their readers copied them."""

import json
import re
import sys

from support import BOTS, ROOT, ServerTest

FIXTURES = ROOT / "tests/fixtures"
ENGINES = FIXTURES / "examples-2/engines"


class EarlierExamples(ServerTest):
    def test_the_bots_of_two_releases_meet_in_a_quick_match(self):
        for python, javascript in (("examples-1", "examples-2"), ("examples-2", "examples-1")):
            bots = (
                self.start(sys.executable, FIXTURES / python / "bot.py", self.url),
                self.start(
                    "node", "--experimental-websocket", FIXTURES / javascript / "bot.mjs", self.url
                ),
            )
            for output in map(self.output, bots):
                room = re.search(r"in room (\w+)", output)[1]
                game = self.get(f"/api/rooms/{room}/games/1")
                self.assertIn(game["result"]["reason"], ("four", "full"))
                winner = game["result"]["winner"] or "nobody"
                self.assertIn(f"Winner: {winner}. Moves: {game['moves']}\n", output)

    def test_the_bots_from_the_docs_play_an_engine_and_a_kaggle_agent(self):
        for release, engine in (
            ("examples-1", f"'{sys.executable}' '{ENGINES / 'engine.py'}'"),
            ("examples-2", f"kaggle:{ENGINES / 'kaggle_agent.py'}"),
        ):
            source = (FIXTURES / release / "bot-in-the-docs.txt").read_text()
            bot = self.start(
                sys.executable, "-c", source.replace("ws://localhost:8080/ws", self.url)
            )
            said = self.output(self.start(BOTS, "play", "--url", self.url, "--engine", engine))
            self.output(bot)
            room = re.search(r"/r/(\w+)", said)[1]
            self.assertIn(self.get(f"/api/rooms/{room}")["result"]["reason"], ("four", "full"))

    def test_the_engines_play_a_match(self):
        engines = (f"node '{ENGINES / 'engine.mjs'}'", f"kaggle:{ENGINES / 'kaggle_agent.py'}")
        flags = ("--games=4", "--review=0", "--concurrency=1", "--move-time=60s", "--json")
        match = self.start(BOTS, "match", *engines, *flags)
        report = json.loads(match.stdout.read())
        self.output(match)
        self.assertEqual(len(report["games"]), 4)
        self.assertEqual([report[side]["forfeits"] for side in "ab"], [0, 0])

    def test_the_scripts_are_played_under_load(self):
        scripts = FIXTURES / "examples-1/scripts.txt"
        flags = ("--games=4", "--think=20ms", "--duration=1s", "--timeout=60s", "--json")
        load = self.start(BOTS, "load", "--url", self.url, "--scripts", scripts, *flags)
        report = json.loads(load.stdout.read())
        self.output(load)
        self.assertEqual((report["passed"], report["errors"]), (True, 0))
