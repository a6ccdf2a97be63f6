import re
from pathlib import Path

from scripts import tools_page

ROOT = Path(__file__).parent.parent


def test_the_tool_reference_matches_the_registry():
    assert tools_page.PAGE.read_text() == tools_page.page(), "Run scripts/tools_page.py"


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:|#)([\w./-]+)", page.read_text())]
    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
