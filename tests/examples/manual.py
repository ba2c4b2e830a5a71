"""The manual's own commands, so that a test runs what a reader would."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"


def commands(page, language="sh"):
    """The text of each block in that language, in the order of the page."""
    blocks = re.findall(rf"^```{language}\n(.*?)^```$", (DOCS / page).read_text(), re.M | re.S)
    assert blocks, f"{page} has no {language} block"
    return blocks
