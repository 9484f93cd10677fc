"""The lessons' commands print what the lessons show, and their pages build."""
import re

import pytest

from support.harness import FRAMEWALK, execute
from support.lessons import (BLOCK, LESSONS, PAGES, follow,
                             has_the_lessons_compiler, locate)

each_lesson = pytest.mark.parametrize("page", PAGES, ids=lambda p: p.stem)


def test_the_index_lists_seven_lessons():
    listed = re.findall(r"\]\((.*)\)", (LESSONS / "README.md").read_text())
    assert listed == [page.name for page in PAGES] and len(listed) == 7


@each_lesson
def test_it_shows_its_program_and_its_output(page):
    text = page.read_text()
    name, listing = re.search(r"\]\((\w+\.c)\):\n\n```c\n(.*?)```", text,
                              re.DOTALL).groups()
    assert listing == (LESSONS / name).read_text()
    blocks = BLOCK.findall(text)
    assert len(blocks) == text.count("```console") > 0
    for command, shown in blocks:
        follow(command, shown, has_the_lessons_compiler())


def test_a_changed_label_or_value_is_noticed():
    output = ["0x3fffffef68 +24 | 0x5 | bonus = 5"]
    assert locate(["0x3fffff0008 +24 | 0x5 | bonus = 5"], output, 0, True)
    assert not locate(["0x3fffffef68 +24 | 0x5 | bonus = 6"], output, 0, True)
    assert not locate(["0x3fffffef68 +24 | 0x5 | hits = 5"], output, 0, False)


@pytest.mark.full
def test_the_folder_for_students_stands_alone(tmp_path):
    folder = tmp_path / "for students"
    execute("sh", LESSONS / "build.sh", FRAMEWALK, folder, timeout=900)
    assert list(tmp_path.iterdir()) == [folder]
    for name in ["index"] + [page.stem for page in PAGES]:
        links = re.findall(r"""(?:href|src)=["']([^"']*)""",
                           (folder / f"{name}.html").read_text())
        assert all((folder / link).is_file() for link in links), links
        if name != "index":
            assert sorted(link.rpartition(".")[2] for link in links) == [
                "c", "css", "html", "html", "svg", "svg"]
