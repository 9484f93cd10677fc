"""Compares the output that the lessons show with what their commands print.

A `console` block is a command and excerpts of its output, with `...` between
them. Each excerpt must occur in the output, in order. What depends on the C
library is not compared: addresses, step numbers, and words that no running
call has written. With another compiler than the lessons', no number is.

Run as a script (`make refresh-lessons`), it rewrites each excerpt from the
output that it matches.
"""
import re
import shlex
import sys

from support.harness import ROOT, binutil, framewalk

LESSONS = ROOT / "docs" / "lessons"
PAGES = sorted(LESSONS.glob("[0-9]*.md"),
               key=lambda path: int(path.name.split("-")[0]))
COMPILER = "12"

BLOCK = re.compile(r"(?<=```console\n)\$ framewalk (.*)\n((?:.*\n)*?)(?=```)")
LITTER = re.compile(r" :[ *](unused|stale: (left by|.* of _))")
VARYING = re.compile(r"\b(0x)?[0-9a-f]{5,}\b|(?<=step )\d+|(?<=_start\+)\w+"
                     r"|(?<=crt0\.S:)\d+|(?<=GCC )[\d.]+|[\d.,]+%"
                     r"|\d+(,\d{3})+")
NUMBER = re.compile(r"\b(0x[0-9a-f]+|\d+)\b")


def has_the_lessons_compiler():
    return all(binutil(arch, "gcc", "-dumpversion").strip() == COMPILER
               for arch in ("riscv64", "s390x"))


def essence(line, strict):
    line = VARYING.sub("N", line)
    return " ".join((line if strict else NUMBER.sub("N", line)).split())


def excerpts(shown):
    parts = re.split(r"^\.\.\.\n", shown, flags=re.MULTILINE)
    return [part.splitlines() for part in parts]


def locate(excerpt, lines, first, strict):
    """The span of `lines` that an excerpt matches, from `first` on, or None."""
    wanted = [essence(line, strict) for line in excerpt
              if not LITTER.search(line)]
    kept = [index for index in range(first, len(lines))
            if not LITTER.search(lines[index])]
    have = [essence(lines[index], strict) for index in kept]
    for at in range(len(have) - len(wanted) + 1):
        if have[at:at + len(wanted)] == wanted:
            return kept[at], kept[at + len(wanted) - 1] + 1
    return None


def follow(command, shown, strict, more=()):
    """Runs the command. Returns `shown`, with today's text in each excerpt."""
    output = framewalk(*shlex.split(command), *more, cwd=LESSONS).stdout
    lines, first, parts = output.splitlines(), 0, []
    for excerpt in excerpts(shown):
        span = locate(excerpt, lines, first, strict) if excerpt else (0, 0)
        assert span, (f"framewalk {command}\ndoes not print\n\n"
                      + "\n".join(excerpt) + f"\n\nbut\n\n{output}")
        first = max(first, span[1])
        parts.append("".join(line + "\n" for line in lines[slice(*span)]))
    return "...\n".join(parts)


def refresh():
    for page in PAGES:
        try:
            page.write_text(BLOCK.sub(
                lambda block: f"$ framewalk {block[1]}\n"
                + follow(block[1], block[2], strict=False), page.read_text()))
        except AssertionError as difference:
            print(f"{page.name}: edit it, since {difference}")
            yield page


if __name__ == "__main__":
    sys.exit(bool(list(refresh())))
