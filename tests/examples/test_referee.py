"""The server's rules on every size of board, with OpenSpiel as the referee."""

import itertools
import json
import random

import pyspiel
from websockets.sync.client import connect

from support import PATIENCE_S, ServerTest

GAMES_ON_EACH = 3


class Referee(ServerTest):
    def ask(self, socket, request, holds):
        socket.send(json.dumps(request))
        while True:
            message = json.loads(socket.recv(PATIENCE_S))
            self.assertNotEqual(message["type"], "error", message)
            if message["type"] == "state" and holds(message):
                return message

    def play(self, seats, size, chance):
        """Plays one random game, and gives its winner."""
        referee = pyspiel.load_game("connect_four", size).new_initial_state()
        create = {"type": "create", "rules": size}
        room = self.ask(seats[0], create, lambda state: state["status"] == "waiting")["room"]
        state = self.ask(seats[1], {"type": "join", "room": room}, lambda it: it["room"] == room)
        while not referee.is_terminal():
            self.assertEqual(state["turn"], referee.current_player() + 1)
            free = [index for index, cell in enumerate(state["board"][0]) if cell == "."]
            self.assertEqual(free, referee.legal_actions())
            index = chance.choice(free)
            moves = state["moves"] + str(index + 1)
            move = {"type": "move", "column": index + 1}
            state = self.ask(
                seats[state["turn"] - 1], move, lambda it, moves=moves: it["moves"] == moves
            )
            referee.apply_action(index)
            self.assertEqual(
                state["board"], str(referee).translate(str.maketrans("xo", "12")).split()
            )
        winner = {1: 1, -1: 2, 0: None}[referee.returns()[0]]
        self.assertEqual(state["result"]["winner"], winner)
        return winner

    def test_random_games_on_every_size(self):
        seats = [self.enterContext(connect(self.url, proxy=None, max_queue=None)) for _ in range(2)]
        chance, winners = random.Random(4), set()
        for columns, rows, _ in itertools.product(range(4, 10), range(4, 10), range(GAMES_ON_EACH)):
            winners.add(self.play(seats, {"columns": columns, "rows": rows}, chance))
        self.assertEqual(winners, {1, 2, None})
