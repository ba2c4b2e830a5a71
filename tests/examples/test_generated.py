"""The usual generators, run as the manual says, give named types with which a client plays."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from support import PATIENCE_S, ROOT, ServerTest

# Both sides take the leftmost open column.
GAME = "Ada 1111112222223333334 four\n"
NAMES = {"Request", "MoveRequest", "ServerMessage", "StateMessage", "ChatLogMessage", "Seat"}


class Generated(ServerTest):
    def setUp(self):
        super().setUp()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "tests/examples/typed", self.folder, dirs_exist_ok=True)
        for name, path in (("schema.json", "/api/schema"), ("openapi.json", "/api/openapi.json")):
            (self.folder / name).write_text(json.dumps(self.get(path)))

    def shell(self, command):
        tools = f"{ROOT}/tests/node_modules/.bin:{Path(sys.executable).parent}"
        variables = {**os.environ, "PATH": f"{tools}:{os.environ['PATH']}", "no_proxy": "*"}
        options = {"cwd": self.folder, "env": variables, "timeout": 5 * PATIENCE_S}
        done = subprocess.run(command, shell=True, capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def as_documented(self, program):
        manual = (ROOT / "docs/reference/protocol.md").read_text().replace("\\\n", "")
        self.shell(re.search(rf"^(?:npx )?({program} .*)", manual, re.MULTILINE)[1])

    def assert_named(self, file, declaration):
        names = set(re.findall(declaration, (self.folder / file).read_text(), re.MULTILINE))
        self.assertLessEqual(NAMES, names)
        self.assertEqual([name for name in names if name[-1].isdigit()], [])

    def test_typescript(self):
        self.as_documented("json2ts")
        self.as_documented("openapi-typescript")
        self.assert_named("messages.d.ts", r"^export (?:type|interface) (\w+)")
        self.assert_named("routes.d.ts", r"^ {8}([A-Z]\w+):")
        (self.folder / "package.json").write_text('{"type": "module"}')
        self.shell("tsc --strict --skipDefaultLibCheck --target es2022 --module node16 client.ts")
        self.assertEqual(self.shell(f"node --experimental-websocket client.js {self.site}"), GAME)

    def test_python(self):
        plainly = "--input schema.json --input-file-type jsonschema --output plain.py"
        self.shell(f"datamodel-codegen {plainly} --formatters builtin")
        self.assert_named("plain.py", r"^class (\w+)")
        self.as_documented("datamodel-codegen")
        self.shell("mypy --strict client.py")
        self.assertEqual(self.shell(f"python client.py {self.site}"), GAME)
