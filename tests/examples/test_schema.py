"""Real frames of every type match the schema that the server publishes."""

import json
from urllib.request import ProxyHandler, Request, build_opener

from jsonschema import Draft202012Validator
from websockets.sync.client import connect

from support import PATIENCE_S, ServerTest


class Schema(ServerTest):
    def setUp(self):
        super().setUp()
        self.schema = self.get("/api/schema")
        self.sent, self.received = set(), set()

    def validator(self, name):
        return Draft202012Validator({"$defs": self.schema["$defs"], "$ref": f"#/$defs/{name}"})

    def types(self, name):
        definitions = self.schema["$defs"]
        variants = [definitions[it["$ref"].split("/")[-1]] for it in definitions[name]["oneOf"]]
        return {variant["properties"]["type"]["const"] for variant in variants}

    def socket(self):
        return self.enterContext(connect(self.url, proxy=None, open_timeout=PATIENCE_S))

    def ask(self, socket, request, answer, holds=lambda _: True):
        self.validator("Request").validate(request)
        self.sent.add(request["type"])
        socket.send(json.dumps(request))
        return self.wait(socket, answer, holds)

    def wait(self, socket, kind, holds):
        while True:
            message = json.loads(socket.recv(PATIENCE_S))
            self.validator("ServerMessage").validate(message)
            self.received.add(message["type"])
            if message["type"] == kind and holds(message):
                return message
            self.assertNotEqual(message["type"], "error", message)

    def call(self, method, path, secret, body=None):
        url = self.url.replace("ws", "http", 1).removesuffix("/ws") + path
        data = body and json.dumps(body).encode()
        request = Request(url, data, {"Authorization": "Bearer " + secret}, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_S) as response:
            return json.loads(response.read() or "null")

    def take_part_in_an_event(self, ada, bo, fan):
        terms = {"name": "Cup", "format": "arena", "clock": {"initial_s": 60, "increment_s": 0}}
        made = self.call("POST", "/api/events", "", terms)
        event, token, path = made["event"], made["token"], "/api/events/" + made["event"]
        self.ask(fan, {"type": "follow", "event": event}, "event")
        for socket in (ada, bo):
            self.ask(socket, {"type": "enter", "event": event}, "entered")
        self.call("POST", path + "/start", token)
        self.wait(ada, "state", lambda state: "event" in state)
        self.ask(ada, {"type": "pause", "paused": True}, "event", lambda e: "paused" in e["you"])
        self.ask(ada, {"type": "resign"}, "event", lambda e: e["you"]["lost"])
        self.ask(ada, {"type": "withdraw"}, "event", lambda e: "withdrawn" in e["you"])
        self.validator("EventView").validate(self.get(path))
        self.validator("EventGames").validate(self.get(path + "/games"))
        self.call("DELETE", path + "/entrants/2", token)
        self.wait(bo, "event_left", lambda _: True)

    def play_by_other_rules(self, ada, bo):
        rules = {"columns": 9, "pop_out": True, "start": "swap"}
        room = self.ask(bo, {"type": "create", "rules": rules, "first": "guest"}, "joined")["room"]
        self.ask(ada, {"type": "join", "room": room}, "joined")
        self.ask(ada, {"type": "move", "column": 9}, "state", lambda state: state["moves"] == "9")
        self.ask(bo, {"type": "swap"}, "state", lambda state: "swapped" in state)
        self.ask(ada, {"type": "move", "column": 1}, "state", lambda state: state["moves"] == "91")
        self.ask(
            bo, {"type": "move", "column": 9, "pop": True}, "state", lambda s: "i" in s["moves"]
        )
        self.ask(bo, {"type": "takeback"}, "error")

    def test_every_message_of_a_match(self):
        Draft202012Validator.check_schema(self.schema)
        ada, bo, fan = self.socket(), self.socket(), self.socket()
        self.ask(ada, {"type": "hello", "key": "a" * 22}, "welcome")
        self.ask(bo, {"type": "hello", "key": "b" * 22, "bot": True}, "welcome")
        clock = {"initial_s": 3600, "increment_s": 2}
        create = {"type": "create", "name": "Ada", "clock": clock, "public": True}
        room = self.ask(ada, create, "state")["room"]
        self.ask(fan, {"type": "lobby"}, "lobby", lambda lobby: lobby["rooms"])
        self.ask(bo, {"type": "join", "room": room, "new_token": "t" * 22}, "state")
        self.ask(fan, {"type": "watch", "room": room}, "state")
        self.ask(fan, {"type": "chat", "text": "Hello"}, "chat")
        self.ask(ada, {"type": "chat", "text": "Hello"}, "chat")
        rename = {"type": "rename", "name": "Bo"}
        self.ask(bo, rename, "state", lambda state: state["players"][1]["name"] == "Bo")
        self.ask(ada, {"type": "claim", "id": 7}, "error")
        self.ask(ada, {"type": "draw"}, "state", lambda state: state["offer"])
        self.ask(ada, {"type": "decline"}, "state", lambda state: not state["offer"])
        for ply, column in enumerate("4455667"):
            move = {"type": "move", "column": int(column), "game": 1, "ply": ply}
            self.ask((ada, bo)[ply % 2], move, "state", lambda s, n=ply: len(s["moves"]) > n)
        self.ask(ada, {"type": "restart"}, "state", lambda state: state["offer"])
        self.ask(bo, {"type": "restart"}, "state", lambda state: state["game"] == 2)
        self.ask(bo, {"type": "resign", "game": 2}, "state", lambda state: state["result"])
        self.ask(ada, {"type": "restart"}, "state", lambda state: state["offer"])
        self.ask(bo, {"type": "accept", "kind": "restart"}, "state", lambda s: s["game"] == 3)
        self.ask(bo, {"type": "abort"}, "state", lambda state: state["result"])
        self.ask(ada, {"type": "join", "room": room}, "chat_log")
        self.ask(fan, {"type": "wall", "rooms": [room, "no such room"]}, "wall_state")
        self.ask(ada, {"type": "leave"}, "left")
        self.ask(ada, {"type": "quick"}, "state")
        self.ask(ada, {"type": "cancel"}, "left")
        self.ask(ada, {"type": "quick"}, "state")
        self.ask(bo, {"type": "quick", "new_token": "q" * 22}, "state", lambda s: "first_move" in s)
        self.ask(ada, {"type": "ping"}, "pong")
        self.play_by_other_rules(ada, bo)
        self.take_part_in_an_event(ada, bo, fan)
        self.assertEqual(self.sent, self.types("Request"))
        # Only an address that is under the limits is ever kept apart.
        self.validator("ServerMessage").validate({"type": "apart", "in_ms": 1000})
        self.assertEqual(self.received | {"apart"}, self.types("ServerMessage"))

        for game in (1, 2):
            self.validator("FinishedGame").validate(self.get(f"/api/rooms/{room}/games/{game}"))
        self.validator("ServerMessage").validate(self.get(f"/api/rooms/{room}"))
        self.validator("ServerInfo").validate(self.get("/api/server"))
        for path, name, field in (("", "Overview", "opponents"), ("/games", "History", "games")):
            answer = self.call("GET", "/api/me" + path, "a" * 22)
            self.assertTrue(answer[field])
            self.validator(name).validate(answer)

    def test_wrong_frames_do_not_match(self):
        state = self.ask(self.socket(), {"type": "create"}, "state")
        for wrong in ({"turn": 3}, {"moves": "40"}, {"board": []}, {"status": "paused"}):
            self.assertFalse(self.validator("ServerMessage").is_valid(state | wrong), wrong)
        for wrong in ({"type": "move"}, {"type": "dance"}, {"type": "join", "room": 7}):
            self.assertFalse(self.validator("Request").is_valid(wrong), wrong)
