"""The example bots play whole games, and the server stores the game that they report."""

import re
import sys

from support import BOTS, ROOT, ServerTest

PYTHON = (sys.executable, ROOT / "bots/examples/bot.py")
JAVASCRIPT = ("node", "--experimental-websocket", ROOT / "bots/examples/bot.mjs")


class ExampleBots(ServerTest):
    def host(self, *flags):
        host = self.start(BOTS, "play", "--url", self.url, "--create", *flags)
        return host, host.stdout.readline().strip().rsplit("/", 1)[1]

    def test_python_and_javascript_meet_in_a_quick_match(self):
        bots = [self.start(*bot, self.url) for bot in (PYTHON, JAVASCRIPT)]
        for bot in bots:
            output = self.output(bot)
            room = re.search(r"in room (\w+)", output)[1]
            game = self.get(f"/api/rooms/{room}/games/1")
            self.assertCountEqual(game["players"], ["Python", "JavaScript"])
            winner = game["result"]["winner"] or "nobody"
            self.assertIn(f"Winner: {winner}. Moves: {game['moves']}\n", output)

    def test_python_blocks_and_then_wins(self):
        host, room = self.host("--script", "1414117474", "--level", "random")
        output = self.output(self.start(*PYTHON, self.url, room))
        self.assertIn("Winner: 2. Moves: 1414117474\n", output)
        self.output(host)

    def test_javascript_joins_a_room_and_loses_to_perfect_play(self):
        host, room = self.host("--level", "perfect")
        self.assertIn("Winner: 1.", self.output(self.start(*JAVASCRIPT, self.url, room)))
        self.output(host)

    def test_a_wrong_room_is_an_error(self):
        for bot in (PYTHON, JAVASCRIPT):
            self.assertIn("room", self.output(self.start(*bot, self.url, "22222222"), status=1))

    def test_the_bot_in_the_protocol_reference_plays_a_game(self):
        reference = (ROOT / "docs/protocol.md").read_text()
        [source] = re.findall(r"```python\n(.*?)```", reference, re.DOTALL)
        source, urls = re.subn(r"ws://[\w.]+:8080/ws", self.url, source)
        self.assertEqual(urls, 1)
        bot = self.start(sys.executable, "-c", source)
        opponent = self.output(self.start(BOTS, "play", "--url", self.url))
        self.output(bot)
        room = re.search(r"/r/(\w+)", opponent)[1]
        self.assertIn(self.get(f"/api/rooms/{room}")["result"]["reason"], ("four", "full"))
