"""Every route that the server describes is called, and answers as both of its documents say."""

import base64
import hashlib
import json
import re
from http.client import HTTPConnection
from urllib.parse import urlencode

from jsonschema import Draft202012Validator
from websockets.sync.client import connect

from support import PATIENCE_S, ServerTest

ADMIN, ADA, BO = "an-operators-secret-of-some-length", "a" * 22, "b" * 22
CLOCK = {"initial_s": 3600, "increment_s": 0}
# The generator of P-256, which is a valid public key.
POINT = (
    "046b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"
    "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"
)


def closed(definitions):
    """A client must allow fields that it does not know. Today's server must send none."""
    shut = {"additionalProperties": False}
    return {name: it | shut if "properties" in it else it for name, it in definitions.items()}


class OpenApi(ServerTest):
    def setUp(self):
        # Nothing is sent there, since the player unsubscribes before any game.
        self.push_service = "http://127.0.0.1:9"
        self.serve("--admin-token", ADMIN, "--push-origins", self.push_service)
        document = self.get("/api/openapi.json")
        self.components = {"schemas": closed(document["components"]["schemas"])}
        self.definitions = closed(self.get("/api/schema")["$defs"])
        listed = [
            (it["operationId"], (method.upper(), path, it))
            for path, methods in document["paths"].items()
            for method, it in methods.items()
        ]
        self.operations, self.answered = dict(listed), set()
        self.assertEqual(len(self.operations), len(listed), "two routes have one name")

    def validate(self, value, schema):
        Draft202012Validator(schema | {"components": self.components}).validate(value)
        name = schema.get("$ref", "").split("/")[-1]
        if name in self.definitions:
            Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": self.definitions}).validate(
                value
            )

    def exchange(self, name, secret, body, arguments):
        method, path, operation = self.operations[name]
        query = {key: value for key, value in arguments.items() if f"{{{key}}}" not in path}
        target = f"{path.format(**arguments)}?{urlencode(query)}"
        headers = {"Origin": self.site} | ({"Authorization": f"Bearer {secret}"} if secret else {})
        connection = HTTPConnection(self.site.removeprefix("http://"), timeout=PATIENCE_S)
        self.addCleanup(connection.close)
        connection.request(method, target, None if body is None else json.dumps(body), headers)
        answer = connection.getresponse()
        content, kind = answer.read(), answer.headers.get_content_type()
        described = operation["responses"][str(answer.status) if answer.status < 400 else "default"]
        self.assertEqual("content" in described, bool(content), name)
        if content:
            content = (
                json.loads(content) if kind == "application/json" else content.decode("latin1")
            )
            self.validate(content, described["content"][kind]["schema"])
        return answer.status, content

    def call(self, operation, secret=None, body=None, /, **arguments):
        """Sends only what the description allows, and must succeed."""
        described = self.operations[operation][2]
        parameters = {it["name"]: it for it in described["parameters"]}
        for name, value in arguments.items():
            self.validate(value, parameters.pop(name)["schema"])
        self.assertFalse([it for it in parameters.values() if it["required"]], operation)
        if body is not None:
            self.validate(body, described["requestBody"]["content"]["application/json"]["schema"])
        status, content = self.exchange(operation, secret, body, arguments)
        self.assertLess(status, 300, (operation, content))
        self.answered.add(operation)
        return content

    def socket(self, key):
        socket = self.enterContext(connect(self.url, proxy=None, open_timeout=PATIENCE_S))
        return socket, self.ask(socket, {"type": "hello", "key": key}, "welcome")["player"]

    def ask(self, socket, request, kind, holds=lambda _: True):
        socket.send(json.dumps(request))
        while True:
            message = json.loads(socket.recv(PATIENCE_S))
            self.validate(message, {"$ref": "#/components/schemas/ServerMessage"})
            self.assertNotEqual(message["type"], "error", message)
            if message["type"] == kind and holds(message):
                return message

    def test_a_route_asks_for_a_secret_if_it_says_so(self):
        for name, (_, path, operation) in self.operations.items():
            arguments = dict.fromkeys(re.findall(r"{(\w+)}", path), "22222222")
            if "event" in arguments:
                terms = {"name": "Cup", "format": "arena", "clock": CLOCK}
                arguments["event"] = self.call("createEvent", None, terms)["event"]
            body = {"name": "Ann", "points": [1, 1]} if "requestBody" in operation else None
            status, _ = self.exchange(name, None, body, arguments)
            needs_one = bool(operation["security"]) and {} not in operation["security"]
            self.assertEqual(status == 401, needs_one, name)

    def test_every_route_answers_as_described(self):
        for name in ("getServer", "getSchema", "getOpenApi", "getHealth", "getMetrics"):
            self.call(name)
        self.call("getKnightMoves", square="G1")
        self.keep_devices()
        (ada, player), (bo, opponent) = self.socket(ADA), self.socket(BO)
        room = self.play(ada, bo)
        self.look_after_a_player(bo, room, player, opponent)
        self.run_an_event(ada, bo)
        self.moderate(room, player)
        self.call("mergePlayer", ADA, {"key": "c" * 22})
        self.call("replaceKeys", ADA, {"key": "d" * 22})
        self.assertTrue(self.call("getKeyStanding", ADA)["replaced"])
        self.call("eraseMe", "d" * 22)
        self.assertEqual(self.answered, set(self.operations))

    def keep_devices(self):
        point = base64.urlsafe_b64encode(bytes.fromhex(POINT)).decode()
        endpoint = self.push_service + "/1"
        self.call(
            "subscribe", ADA, {"endpoint": endpoint, "keys": {"p256dh": point, "auth": "A" * 22}}
        )
        device = self.call("listDevices", ADA)["devices"][0]["id"]
        self.assertEqual(device, hashlib.sha256(endpoint.encode()).hexdigest()[:32])
        self.call("removeDevice", ADA, device=device)
        self.call("unsubscribe", ADA, {"endpoint": endpoint})
        self.call("setKeyCookie", ADA)
        self.call("readKeyCookie")
        self.call("clearKeyCookie")

    def play(self, ada, bo):
        create = {"type": "create", "name": "Ada", "clock": CLOCK, "public": True, "rated": True}
        joined = self.ask(ada, create, "joined")
        room = joined["room"]
        self.call("getInvite", room=room, origin=self.site)
        self.call("drawLink", None, {"origin": self.site, "path": "/me"})
        self.call("takeSeats", ADA, {"seats": [{"room": room, "token": joined["token"]}]})
        self.ask(bo, {"type": "join", "room": room}, "state")
        self.ask(bo, {"type": "lobby"}, "lobby", lambda lobby: lobby["rooms"])
        self.assertTrue(self.call("listRooms")["rooms"])
        self.assertTrue(self.call("getMe", ADA)["rooms"])
        self.ask(ada, {"type": "chat", "text": "Hello"}, "chat")
        for ply, column in enumerate("4455667"):
            move = {"type": "move", "column": int(column)}
            self.ask((ada, bo)[ply % 2], move, "state", lambda s, n=ply: len(s["moves"]) > n)
        self.assertEqual(self.call("identifyCode", code=room)["kind"], "room")
        self.assertTrue(self.call("listRoomGames", room=room, limit=1)["games"])
        for name in ("getRoom", "getRoomPng", "getRoomSvg"):
            self.call(name, room=room)
        self.call("getGame", room=room, game=1)
        for name in ("getGamePng", "getGameSvg"):
            self.call(name, room=room, game=1, ply=3)
        self.call("endSearch", "q" * 22, room=room)
        return room

    def look_after_a_player(self, bo, room, player, opponent):
        self.assertTrue(self.call("listMyGames", ADA, limit=1)["games"])
        self.call("getMyGame", ADA, room=room, game=1)
        self.call("exportMyGames", ADA)
        self.call("joinLeaderboards", ADA, {"name": "Ada"})
        self.call("joinLeaderboards", BO, {"name": "Bo"})
        self.call("leaveLeaderboards", BO)
        self.assertTrue(self.call("getMyRatings", ADA)["ratings"])
        self.call("getLeaders", board="7x6", pop_out=False, bots=False)
        challenge = self.ask(bo, {"type": "create", "opponent": player}, "joined")["room"]
        self.assertTrue(self.call("getMe", ADA)["challenges"])
        self.call("declineChallenge", ADA, room=challenge)
        self.call("blockPlayer", ADA, player=opponent)
        self.call("blockSeat", ADA, room=room, seat="2")
        self.call("unblockPlayer", ADA, player=opponent)

    def run_an_event(self, ada, bo):
        terms = {"name": "Cup", "format": "knockout", "clock": CLOCK, "rest_s": 60}
        made = self.call("createEvent", None, terms | {"starts_at": "2000-01-01T00:00:00Z"})
        event, token = made["event"], made["token"]
        self.call("takeEvents", ADA, {"events": [made]})
        self.call("holdEvent", token, event=event)
        for socket in (ada, bo):
            self.ask(socket, {"type": "enter", "event": event}, "entered")
        self.call("renameEntrant", token, {"name": "Ada"}, event=event, entrant=1)
        for name in ("checkOrganiser", "resumeEvent", "startEvent"):
            self.call(name, token, event=event)
        room = self.ask(ada, {"type": "ping"}, "state", lambda state: "event" in state)["room"]
        self.ask(ada, {"type": "resign"}, "event", lambda view: view["you"]["lost"])
        self.call("setPoints", token, {"points": [1, 1]}, event=event, room=room)
        self.assertTrue(self.call("listEventGames", event=event, limit=5)["games"])
        self.call("withdrawEntrant", token, event=event, entrant=1)
        self.call("endEvent", token, event=event)
        following = self.call("createNextEvent", token, {"rest_s": 1}, event=event)["event"]
        for name in ("getEvent", "getSeries", "getCalendar"):
            self.call(name, event=event)
        for name in ("exportSeries", "exportStandings", "exportEventGames"):
            self.call(name, event=event)
        self.call("removeEntrant", token, event=event, entrant=2)
        self.call("deleteEvent", token, event=following)

    def moderate(self, room, player):
        found = self.call("findRooms", ADMIN, name="Ada", chat="Hello")
        self.assertLessEqual({"rooms", "events", "listings"}, set(found))
        self.call("getStatus", ADMIN)
        self.assertTrue(self.call("getWritings", ADMIN, room=room)["lines"])
        self.call("createReport", None, {"room": room, "text": "Rude"})
        report = self.call("listReports", ADMIN, limit=1)["reports"][0]["id"]
        self.call("dismissReport", ADMIN, id=report)
        self.call("restrictPlayer", ADMIN, {"days": 1}, room=room, seat="2")
        restriction = self.call("listRestrictions", ADMIN)["restrictions"][0]["id"]
        for name in ("liftFromAddress", "liftRestriction"):
            self.call(name, ADMIN, id=restriction)
        self.call("unlistPlayer", ADMIN, player=player)
        self.call("closeRoom", ADMIN, room=room)
