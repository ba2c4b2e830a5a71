"""A class's folder of submissions in `tournament`, and archives that must not be unpacked."""

import csv
import gzip
import io
import json
import re
import tarfile
import zipfile

from agents import FORGETFUL, LEFTMOST, REMEMBERING, AgentTest, tar

MARKUP = '<img src=x onerror="alert(1)"> & co.py'
FORMULA = "=cmd|' ;=1+1.py"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def header_of(size):
    member = tarfile.TarInfo("main.py")
    member.size = size
    return member.tobuf()


class Submissions(AgentTest):
    def tournament(self, folder, *flags):
        played = self.tool("tournament", folder, "--games=4", "--json", *flags)
        self.assertEqual(played.returncode, 0, played.stderr)
        return json.loads(played.stdout)

    def test_broken_entries_and_stray_files_change_nobodys_rating_and_names_stay_text(self):
        sound = {
            "Zoë O'Neil (1).PY": LEFTMOST,
            MARKUP: FORGETFUL,
            FORMULA: REMEMBERING,
            "loud\x1b[2J\n.py": "def a(o):\n  print('x' * 200_000)\n  return o.board.index(0)",
            "-rf.tar.gz": tar({"main.py": "from helper import agent", "helper.py": FORGETFUL}),
            "gzip.zip": zipped({"main.py": LEFTMOST}),
            "007/my agent.py": LEFTMOST,
        }
        broken = {
            "exits.py": "import sys\nagent = lambda: sys.exit(0)",
            "kills.py": "import os\nos._exit(0)",
            "typo.py": "def agent(obs) <b>",
            "cut.tar.gz": tar({"main.py": LEFTMOST})[:60],
            "two/a.py": LEFTMOST,
            "two/b.py": LEFTMOST,
        }
        strays = {"notes.pdf": "%PDF", ".DS_Store": "", "._a.py": b"\0\5", "data/x.csv": "1"}
        for name, source in sound.items():
            self.write(f"sound/{name}", source)
        for name, source in (sound | broken | strays).items():
            self.write(f"class/{name}", source)
        report = self.tournament("class", "--csv=table.csv", "--html=report.html")
        rows, alone = report["engines"], self.tournament("sound", "--concurrency=1")["engines"]

        figures = [(it["engine"], it["rank"], it["elo"], it["elo_error"]) for it in rows + alone]
        self.assertEqual(figures[:7], figures[12:])
        self.assertEqual([it["forfeits"] for it in rows], [0] * 7 + [28] * 5)
        out = {it["engine"]: it["notes"][0] for it in rows[7:]}
        self.assertEqual(list(out), ["cut.tar.gz", "exits.py", "kills.py", "two", "typo.py"])
        for note, words in zip(
            out.values(),
            ("not a whole", "SystemExit", "crashed", "main.py", "SyntaxError"),
            strict=True,
        ):
            self.assertIn(words, note)
        self.assertEqual(report["strays"], ["data/", "notes.pdf"])
        remembering = [it for it in report["matches"] if FORMULA in (it["a"], it["b"])]
        self.assertEqual([it["repeats"] for it in remembering if "walkover" not in it], [2] * 6)

        with open(self.folder / "table.csv", encoding="utf-8-sig", newline="") as file:
            table = list(csv.DictReader(file))
        written = {FORMULA: "'=cmd|' ;'=1+1.py", "-rf.tar.gz": "'-rf.tar.gz", "007": "'007"}
        expected = [(written.get(it["engine"], it["engine"]), str(it["points"])) for it in rows]
        self.assertEqual([(it["engine"], it["points"]) for it in table], expected)
        self.assertIn("loud [2J .py", dict(expected))

        page = (self.folder / "report.html").read_text()
        self.assertIn("&lt;img src=x onerror=&quot;alert(1)&quot;&gt; &amp; co.py", page)
        self.assertEqual(("<img" in page, "obs) <b>" in page), (False, False))
        played = [it for it in report["matches"] if "walkover" not in it]
        games = sum(it["won"] + it["tied"] + it["lost"] for it in played)
        self.assertEqual(len(re.findall(r'href="http://[^"]+/analysis\?moves=\d{7}', page)), games)
        self.assertLessEqual(
            set(re.findall('href="#(.+?)"', page)), set(re.findall('id="(.+?)"', page))
        )
        left = sorted(it.name for it in [*self.folder.iterdir(), *self.temporary.iterdir()])
        self.assertEqual(left, ["class", "report.html", "sound", "table.csv"])

    def test_an_entry_whose_data_has_changed_plays_again(self):
        self.write("class/ada/main.py", LEFTMOST)

        def recalled(weights):
            self.write("class/ada/data/weights", weights)
            flags = ("--games=2", "--openings=empty", "--journal=kept")
            return self.tool("tournament", "class", "random", "easy", *flags).stderr

        self.assertNotIn("Going on", recalled("1"))
        self.assertIn("Going on after the 2 games", recalled("12"))

    def test_an_agent_that_hangs_is_out(self):
        self.write("class/a.py", "import time\ndef agent(): time.sleep(600)")
        times = ("--move-time=100ms", "--overage=0s", "--start-time=0s")
        rows = self.tournament("class", "random", "easy", *times)["engines"]
        self.assertEqual([it["forfeits"] for it in rows], [0, 0, 8])
        self.assertIn("gave no answer in", rows[2]["notes"][0])

    def test_an_archive_is_refused_for_what_could_do_harm(self):
        outside = str(self.temporary / "outside.py")
        link = {"type": tarfile.SYMTYPE, "linkname": str(self.temporary)}
        zeros = gzip.compress(bytes(1 << 24))
        long_name = tarfile.TarInfo("a")
        long_name.type, long_name.size = tarfile.GNUTYPE_LONGNAME, 1 << 32
        for archive, words in (
            (tar({"../outside.py": ""}), "lies outside its folder"),
            (tar({outside: ""}), "lies outside its folder"),
            (zipped({"a/..\\..\\outside.py": ""}), "lies outside its folder"),
            (tar({"up": link, "up/outside.py": ""}), "is a link"),
            (tar({"main.py": {"type": tarfile.LNKTYPE, "linkname": outside}}), "is a link"),
            (tar({"main.py": {"type": tarfile.FIFOTYPE}}), "or a device"),
            (gzip.compress(header_of(1 << 30)) + zeros, "more than 256 MiB"),
            (gzip.compress(long_name.tobuf()) + zeros * 17, "more than 256 MiB"),
            (gzip.compress(header_of(0) * 10_001), "more than 10,000 files"),
            (tar({"a/" * 200 + "b": ""}), "100 deep"),
            (zipped({"main.py": LEFTMOST}, zipfile.ZIP_BZIP2), "another method"),
            (tar({"work/main.py": LEFTMOST}), "main.py at its top, and its .py files are ['work/"),
            (LEFTMOST.encode(), "not a whole .tar.gz or .zip"),
        ):
            played = self.match(self.agent(archive, "a.tar.gz"), "random")
            self.assertEqual((played.returncode, played.stdout), (1, ""), words)
            self.assertIn(words, played.stderr)
            self.assertEqual(list(self.temporary.iterdir()), [])
