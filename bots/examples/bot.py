"""Plays one game: wins if it can, blocks if it must, and otherwise keeps near the middle.
It plays by whatever rules its room has, but never pops or swaps.

pip install websockets
python bot.py ws://localhost:8080/ws [ROOM]
"""

import json
import secrets
import sys
import time
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

# These say only that the room moved on while a message was on its way.
OUTDATED = ("stale", "not_playing", "no_offer", "too_early")
TEMPORARY = ("unavailable", "rate_limited", "server_full")
TRIES = 60

Message = dict[str, Any]


def makes_four(board: list[str], column: int, disc: str) -> bool:
    """Whether dropping `disc` in an open column completes a line. Rows run from the top."""
    cells = {(x, y): cell for y, row in enumerate(board) for x, cell in enumerate(row)}
    x = column - 1
    y = max(y for y, row in enumerate(board) if row[x] == ".")

    def run(dx: int, dy: int) -> int:
        n = 1
        while cells.get((x + n * dx, y + n * dy)) == disc:
            n += 1
        return n - 1

    return any(run(dx, dy) + run(-dx, -dy) >= 3 for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)))


def choose(board: list[str], seat: int) -> int:
    columns = [column for column, cell in enumerate(board[0], 1) if cell == "."]
    columns.sort(key=lambda column: abs(2 * column - 1 - len(board[0])))
    urgent = [c for disc in (seat, 3 - seat) for c in columns if makes_four(board, c, str(disc))]
    return (urgent or columns)[0]


def answer(state: Message, seat: int) -> Message | None:
    """Agrees to start again, refuses a draw, and moves on its turn."""
    if (offer := state["offer"]) and offer["by"] != seat:
        reply = "restart" if offer["kind"] == "restart" else "decline"
        return {"type": reply, "game": state["game"]}
    if state["turn"] == seat and "." not in state["board"][0]:
        # Only PopOut goes on when the board is full, and there this ends the game as a tie.
        return {"type": "draw", "game": state["game"]}
    if state["turn"] == seat:
        column = choose(state["board"], seat)
        return {"type": "move", "column": column, "game": state["game"], "ply": len(state["moves"])}
    return None


class Bot:
    def __init__(self, room: str | None) -> None:
        self.hello: Message = {"type": "hello", "key": secrets.token_hex(16), "bot": True}
        self.entry: Message = {"type": "join" if room else "quick", "room": room, "name": "Python"}
        self.tries_left = 0

    def play_on(self, socket: ClientConnection) -> None:
        """Returns when the game is over."""
        socket.send(json.dumps(self.hello))
        socket.send(json.dumps(self.entry))
        seat, answered, claim_in_s = 0, None, None
        while True:
            try:
                message = json.loads(socket.recv(claim_in_s))
            except TimeoutError:
                socket.send(json.dumps({"type": "claim"}))
                claim_in_s = 1
                continue
            if message["type"] == "joined":
                seat, self.tries_left = message["seat"], TRIES
                self.entry = {"type": "join", "room": message["room"], "token": message["token"]}
                print(f"Seat {seat} in room {message['room']}", flush=True)
            elif message["type"] == "error" and message["code"] in TEMPORARY:
                raise ConnectionError(message["message"])
            elif message["type"] == "error" and message["code"] not in OUTDATED:
                sys.exit(message["message"])
            elif message["type"] == "state":
                if result := message["result"]:
                    print(f"Winner: {result['winner'] or 'nobody'}. Moves: {message['moves']}")
                    return
                claim = message.get("claim")
                claim_in_s = claim["in_ms"] / 1000 if claim and claim["by"] == seat else None
                # A spectator's arrival repeats a version, which needs no second answer.
                if message["version"] != answered and (reply := answer(message, seat)):
                    answered = message["version"]
                    socket.send(json.dumps(reply))


def play(url: str, room: str | None) -> None:
    """Once the bot has a seat, it comes back to it whenever the connection fails."""
    bot = Bot(room)
    while True:
        try:
            with connect(url) as socket:
                return bot.play_on(socket)
        except (OSError, WebSocketException) as error:
            if bot.tries_left == 0:
                sys.exit(f"Cannot play at {url}: {error}")
            bot.tries_left -= 1
            time.sleep(1)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    play(sys.argv[1], sys.argv[2] if len(sys.argv) == 3 else None)
