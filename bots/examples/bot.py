"""Plays one game: wins if it can, blocks if it must, and otherwise keeps near the middle.

pip install websockets
python bot.py ws://localhost:8080/ws [ROOM]
"""

import json
import sys

from websockets.sync.client import connect

MIDDLE_FIRST = (4, 3, 5, 2, 6, 1, 7)


def makes_four(board: list[str], column: int, disc: str) -> bool:
    """Whether dropping `disc` in an open column completes a line. Rows run from the top."""
    x = column - 1
    y = max(row for row in range(6) if board[row][x] == ".")

    def run(dx: int, dy: int) -> int:
        n = 1
        while 0 <= x + n * dx < 7 and 0 <= y + n * dy < 6 and board[y + n * dy][x + n * dx] == disc:
            n += 1
        return n - 1

    return any(run(dx, dy) + run(-dx, -dy) >= 3 for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)))


def choose(board: list[str], seat: int) -> int:
    columns = [column for column in MIDDLE_FIRST if board[0][column - 1] == "."]
    urgent = [c for disc in (seat, 3 - seat) for c in columns if makes_four(board, c, str(disc))]
    return (urgent or columns)[0]


def play(url: str, room: str | None) -> None:
    with connect(url) as socket:
        socket.send(
            json.dumps({"type": "join" if room else "quick", "room": room, "name": "Python"})
        )
        seat, answered = 0, None
        for frame in socket:
            message = json.loads(frame)
            if message["type"] == "joined":
                seat = message["seat"]
                print(f"Seat {seat} in room {message['room']}", flush=True)
            elif message["type"] == "error" and message["code"] not in ("stale", "not_playing"):
                sys.exit(message["message"])
            elif message["type"] == "state":
                if result := message["result"]:
                    print(f"Winner: {result['winner'] or 'nobody'}. Moves: {message['moves']}")
                    return
                # A spectator's arrival repeats the position, which needs no second answer.
                position = {"game": message["game"], "ply": len(message["moves"])}
                if message["turn"] == seat and position != answered:
                    answered = position
                    column = choose(message["board"], seat)
                    socket.send(json.dumps({"type": "move", "column": column, **position}))
    sys.exit("The server closed the connection.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    play(sys.argv[1], sys.argv[2] if len(sys.argv) == 3 else None)
