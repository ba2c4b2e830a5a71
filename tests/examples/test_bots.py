"""The example bots play whole games, and the server stores the game that they report."""

import json
import re
import signal
import sys
import tempfile

from websockets.sync.client import connect

from manual import commands
from support import BOTS, PATIENCE_S, ROOT, ServerTest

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

    def test_they_play_by_the_rules_of_their_room(self):
        for rules in (
            ("--board=9x8", "--start=swap", "--first=guest", "--level=hard"),
            ("--board=4x4", "--pop-out"),
            ("--start=balanced",),
        ):
            for bot in (PYTHON, JAVASCRIPT):
                host, room = self.host(*rules)
                output = self.output(self.start(*bot, self.url, room))
                game = self.get(f"/api/rooms/{room}/games/1")
                self.assertIn(game["result"]["reason"], ("four", "full", "repetition"))
                self.assertIn(f"Moves: {game['moves']}\n", output)
                self.output(host)

    def test_a_wrong_room_is_an_error(self):
        for bot in (PYTHON, JAVASCRIPT):
            self.assertIn("room", self.output(self.start(*bot, self.url, "22222222"), status=1))

    def test_they_answer_offers_outlast_a_restart_and_claim(self):
        def ask(socket, request, holds):
            socket.send(json.dumps(request))
            while not holds(message := json.loads(socket.recv(PATIENCE_S))):
                self.assertNotEqual(message["type"], "error", message)
            return message

        def move(socket, plies):
            request = {"type": "move", "column": 1}
            return ask(socket, request, lambda it: len(it.get("moves", "")) == plies)

        store = self.enterContext(tempfile.TemporaryDirectory()) + "/store.db"
        for program in (PYTHON, JAVASCRIPT):
            self.serve("--grace-s", "2", store=store)
            with connect(self.url, proxy=None) as person:
                seat = ask(person, {"type": "create"}, lambda it: it["type"] == "joined")
                bot = self.start(*program, self.url, seat["room"])
                ask(person, {"type": "ping"}, lambda it: it.get("turn") == 1)
                declined = move(person, 2)["version"] + 2
                state = ask(person, {"type": "draw"}, lambda it, n=declined: it.get("version") == n)
                self.assertEqual((state["offer"], state["result"]), (None, None))
                ask(person, {"type": "restart"}, lambda it: it.get("game") == 2)
                move(person, 2)
                # The bot is held back, so that it cannot claim before the person has returned.
                bot.send_signal(signal.SIGSTOP)
                self.server.terminate()
                self.server.wait()
            self.serve("--grace-s", "2", store=store, listen=self.site.removeprefix("http://"))
            with connect(self.url, proxy=None) as person:
                ask(person, seat | {"type": "join"}, lambda it: it["type"] == "state")
                bot.send_signal(signal.SIGCONT)
                moves = move(person, 4)["moves"]
            self.assertIn(f"Winner: 2. Moves: {moves}\n", self.output(bot))
            self.server.terminate()
            self.server.wait()

    def test_a_refused_bot_shows_the_refusal(self):
        self.serve("--limit-exempt", "none", "--room-rate", "1/h")
        self.host()
        for bot in ((*PYTHON, self.url), (*JAVASCRIPT, self.url), self.ten_line_bot()):
            said = self.output(self.start(*bot), status=1)
            self.assertIn("too many rooms", said)
            self.assertNotIn("Traceback", said)

    def ten_line_bot(self):
        _, source = commands("bots.md", "python")
        source, urls = re.subn(r"ws://[\w.]+:8080/ws", self.url, source)
        self.assertEqual(urls, 1)
        return sys.executable, "-c", source

    def test_the_guides_bot_in_ten_lines_plays_a_game(self):
        bot = self.start(*self.ten_line_bot())
        opponent = self.output(self.start(BOTS, "play", "--url", self.url))
        self.output(bot)
        room = re.search(r"/r/(\w+)", opponent)[1]
        self.assertIn(self.get(f"/api/rooms/{room}")["result"]["reason"], ("four", "full"))
