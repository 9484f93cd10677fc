"""The lessons' commands print what the lessons show, and their pages build."""
import re

import pytest

from support.explain_oracle import registers
from support.harness import FRAMEWALK, binutil, execute, one_run
from support.lessons import (BLOCK, LESSONS, PAGES, follow,
                             has_the_lessons_compiler, locate)


def test_the_index_lists_ten_lessons():
    listed = re.findall(r"\]\((.*)\)", (LESSONS / "README.md").read_text())
    assert listed == [page.name for page in PAGES] and len(listed) == 10


@pytest.mark.parametrize("lesson", [
    pytest.param(path, id=path.stem,
                 marks=[pytest.mark.full] * (path in PAGES[7:]))
    for path in PAGES])
def test_it_shows_its_program_and_its_output(lesson):
    text = lesson.read_text()
    name, listing = re.search(r"\]\((\w+\.cc?)\):\n\n```c\w*\n(.*?)```", text,
                              re.DOTALL).groups()
    assert listing == (LESSONS / name).read_text()
    blocks = BLOCK.findall(text)
    assert len(blocks) == text.count("```console") > 0
    for command, shown in blocks:
        follow(command, shown, has_the_lessons_compiler())


@pytest.mark.full
def test_the_answers_that_show_no_output(arch, source):
    def steps(*options):
        return one_run("explain", "--arch", arch, "--from", 0, "--to", 150,
                       *options, cwd=LESSONS)["range"]

    verdicts = [step["walkers"][0]["verdict"] for step in steps(
        "-O0", "prologue.c", "--walker", "linux-2024")
        if step["place"].startswith("inner+")]
    answer = f"On {arch}, {verdicts.count('exact')} of {len(verdicts)}:"
    assert (answer in (LESSONS / "5-prologues.md").read_text()
            or not has_the_lessons_compiler())

    smaller = (LESSONS / "arguments.c").read_text().replace(", step;", ";")
    smaller = smaller.replace(", i }", " }").replace(".step", ".low")
    first = next(registers(step) for step in steps("-O0", source(smaller))
                 if step["place"] == "spread+0x0")
    assert first["a0"] == 1 if arch == "riscv64" else first["r3"] == 1

    functions = [step["frames"][0]["function"] for step in steps(
        "--cflags", "-fomit-frame-pointer", "tables.c")]
    assert arch == "s390x" or functions[functions.index("work") + 8] == "left"


@pytest.mark.full
def test_the_libraries_of_cplusplus_can_be_linked_in(build):
    elf = build("s390x", LESSONS / "throw.cc", "--cflags",
                "-static-libstdc++ -static-libgcc")
    needed = binutil("s390x", "readelf", "--dynamic", elf)
    assert "libc.so" in needed and not re.search("libstdc|libgcc", needed)


def test_a_changed_label_or_value_is_noticed():
    output = ["0x3fffffef68 +24 | 0x5 | bonus = 5"]
    assert locate(["0x3fffff0008 +24 | 0x5 | bonus = 5"], output, 0, True)
    assert not locate(["0x3fffffef68 +24 | 0x5 | bonus = 6"], output, 0, True)
    assert not locate(["0x3fffffef68 +24 | 0x5 | hits = 5"], output, 0, False)


# The Linux programs' exercises take half a minute, so this draws another's.
QUICK = f"""#!/bin/sh
for file; do :; done
case "$*" in *glibc* | *.cc*)
    set -- explain -O0 record.c --at score "--${{file##*.}}" "$file"
    case $file in *.svg) set -- "$@" --arch s390x ;; esac ;;
esac
exec '{FRAMEWALK}' "$@"
"""


def build_folder(command, parent):
    """The folder must stand alone."""
    path = parent / "for students"
    execute("sh", LESSONS / "build.sh", command, path, timeout=900)
    assert list(parent.iterdir()) == [path]
    for name in ["index"] + [lesson.stem for lesson in PAGES]:
        links = re.findall(r"""(?:href|src)=["']([^"'#]*)""",
                           (path / f"{name}.html").read_text())
        assert all((path / link).is_file() for link in links), links
        assert sum(link.endswith(".svg") for link in links) == 2 * (
            name != "index")
    return path


@pytest.mark.full
@pytest.mark.long
def test_every_exercise_can_be_made(tmp_path):
    build_folder(FRAMEWALK, tmp_path)


def check_text(page):
    text = page.run("""
        all("details").forEach((part) => (part.open = true));
        const isWide = document.documentElement.scrollWidth > innerWidth;
        all("pre, code").forEach((part) => part.remove());
        return isWide ? null : document.body.innerText;""")
    assert not re.search(r"[`*|<]|\]\(|# ", text)


@pytest.mark.full
def test_a_student_goes_from_each_lesson_to_its_page_and_on(
        page, source, tmp_path_factory):
    quick = source(QUICK, "quick")
    quick.chmod(0o755)
    folder = build_folder(quick, tmp_path_factory.mktemp("lessons"))
    page.open((folder / "index.html").as_uri(), "phone")
    check_text(page)
    assert page.find("table").text.startswith("Word Meaning")
    page.click("li a")
    for lesson in PAGES:
        text = lesson.read_text()
        assert page.find("h1").text == text[2:text.index("\n")]
        assert page.find("details:last-of-type ol").get_property("textContent")
        check_text(page)
        arch, walker = re.search(r"#arch=(\w+)&walker=([\w-]+)", text).groups()
        page.click("a.page")
        shown = page.read(arch)
        assert (shown["leads"], shown["walker"]) == (True, walker)
        page.click("nav a", "main > p:last-child a")
    assert page.driver.current_url.endswith("/index.html")
