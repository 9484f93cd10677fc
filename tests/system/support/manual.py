"""Reads figures from the manual, so that a test holds what is published."""
import re

import pytest

from support.harness import ARCHES, ROOT, gcc_version, qemu_version


def text(page):
    """A page, such as "docs/exact.md", with its lines joined."""
    return " ".join((ROOT / page).read_text().split())


def numbers(words):
    """The numbers in "1,593 samples (8.7%)": [1593, 8.7]."""
    return [float(number.replace(",", "")) for number in
            re.findall(r"(?<![\w.-])\d+(?:,\d{3})*(?:\.\d+)?", words)]


def figures(page, sentence):
    """The numbers that stand in a page where `sentence` has "#"."""
    pattern = r"([\d,.]*\d)".join(map(re.escape, sentence.split("#")))
    found = re.search(pattern, text(page))
    assert found, f"{page} does not say: {sentence}"
    return [numbers(figure)[0] for figure in found.groups()]


def table(page, heading):
    """The rows of the table that has a column `heading`, each by column."""
    for lines in re.findall(r"(?:^\|.*\n)+", (ROOT / page).read_text(), re.M):
        headings, _, *rows = [
            [cell.strip().replace("`", "") for cell in line.split("|")[1:-1]]
            for line in lines.splitlines()]
        if heading in headings:
            return [dict(zip(headings, row)) for row in rows]
    pytest.fail(f"{page} has no table with a column {heading}")


def example(page):
    """The first `$ framewalk` command of a page, and the lines after it."""
    found = re.search(r"^\$ framewalk (.*)\n((?:.*\n)*?)```",
                      (ROOT / page).read_text(), re.M)
    return found[1].split(), found[2].splitlines()


def has_the_manuals_tools():
    """The manual's figures are from Debian 12: GCC 12 and QEMU 7."""
    return qemu_version() == 7 and all(gcc_version(a) == 12 for a in ARCHES)


def share(published, within=0.05):
    """Equals a percentage that rounds to this one. 100% is never rounded.

    Other tools make other code, on which only 100% must stay the same.
    """
    if published == 100:
        return published
    return pytest.approx(published,
                         abs=within if has_the_manuals_tools() else 100)


def cost(published):
    """Equals a count of instructions or bytes within 5% of this one.

    With other tools it may be within a half.
    """
    return pytest.approx(published,
                         rel=0.05 if has_the_manuals_tools() else 0.5)
