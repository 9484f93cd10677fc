"""The manual's links lead somewhere."""
import re

import pytest

from support.harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(),
                  flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)}


def links(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    assert page == PAGES[0] or any(
        target == page for other in PAGES if other != page
        for target, _ in links(other)), "nothing links to this page"
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)
