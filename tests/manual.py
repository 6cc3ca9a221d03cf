"""The examples of the README and the manual, as a reader would copy them."""

import re

from tests.harness import ROOT

PAGES = ["README.md", *sorted(f"man/{path.name}" for path in ROOT.glob("man/*.[1-9]"))]


def examples(page):
    text = (ROOT / page).read_text()
    if page.endswith(".md"):
        return re.findall(r"^```\w+\n(.*?)^```", text, re.S | re.M)
    found = re.findall(r"^\.Bd -literal[^\n]*\n(.*?)^\.Ed$|^\.Dl ([^\n]*\n)", text, re.S | re.M)
    return [(block + line).replace("\\&", "").replace("\\e", "\\") for block, line in found]


def example(page, start):
    """The one that begins so."""
    (found,) = [text for text in examples(page) if text.startswith(start)]
    return found
