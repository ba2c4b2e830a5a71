"""Plays a game against itself with generated types, and reads it back. Usage: client.py SITE"""

import sys
from urllib.request import urlopen

from connect4 import (
    CreateRequest,
    FinishedGame,
    JoinRequest,
    MoveRequest,
    ServerMessage,
    StateMessage,
)
from pydantic import BaseModel, TypeAdapter
from websockets.sync.client import ClientConnection, connect

MESSAGES: TypeAdapter[ServerMessage] = TypeAdapter(ServerMessage)


def send(socket: ClientConnection, request: BaseModel) -> None:
    socket.send(request.model_dump_json(exclude_unset=True))


def state_after(socket: ClientConnection, moves: int) -> StateMessage:
    while True:
        message = MESSAGES.validate_json(socket.recv())
        if message.type == "error":
            sys.exit(message.message)
        if message.type == "state" and len(message.moves) >= moves:
            return message


site = sys.argv[1]
url = site.replace("http", "ws", 1) + "/ws"
with connect(url) as host, connect(url) as guest:
    send(host, CreateRequest(type="create", name="Ada"))
    send(guest, JoinRequest(type="join", room=state_after(host, 0).room))
    state = state_after(guest, 0)
    while state.status != "over":
        mover = host if state.turn == 1 else guest
        send(mover, MoveRequest(type="move", column=state.board[0].index(".") + 1))
        state = state_after(mover, len(state.moves) + 1)

with urlopen(f"{site}/api/rooms/{state.room}/games/{state.game}") as answer:
    stored = FinishedGame.model_validate_json(answer.read())
print(stored.players[0], stored.moves, stored.result.reason)
