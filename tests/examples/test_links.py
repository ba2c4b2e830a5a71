"""Every link in the manual leads somewhere, and so does every page that the code names."""

import re
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).splitlines()


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.M | re.S)


def links(page):
    """Each file and anchor that a page links to, but for other sites."""
    for target in re.findall(r"\]\((?!\w+:)([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


PAGES = [ROOT / name for name in git("ls-files", "*.md", ":!tests/")]


class Links(unittest.TestCase):
    def test_each_link_finds_its_file_and_heading(self):
        broken = [
            f"{page.relative_to(ROOT)}: {target.name}#{anchor}"
            for page in PAGES
            for target, anchor in links(page)
            if not target.exists() or (anchor and anchor not in anchors(target))
        ]
        self.assertEqual(broken, [])

    def test_the_readme_leads_to_each_page_and_each_picture_is_shown(self):
        from_readme = {target for target, _ in links(ROOT / "README.md")}
        self.assertEqual(set(ROOT.glob("docs/**/*.md")) - from_readme, set())
        from_any = {target for page in PAGES for target, _ in links(page)}
        self.assertEqual(set(ROOT.glob("docs/images/*")) - from_any, set())

    def test_the_code_names_only_pages_that_exist(self):
        named = git("grep", "-IoE", r"docs/[a-z/-]+\.md", "--", ":!tests/fixtures")
        self.assertEqual([it for it in named if not (ROOT / it.split(":")[1]).exists()], [])
