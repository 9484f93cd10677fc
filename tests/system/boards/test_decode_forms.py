"""framewalk decode finds a log, however a terminal program saved it."""
import codecs
import re

import pytest

from support.captures import bodies, signed


def each_line(change):
    return lambda log: "".join(change(line) + "\n" for line in log.splitlines())


def encoded(encoding, mark=b""):
    return lambda log: mark + f"Überwachung ✓ Ċ\n{log}".replace(
        "\n", "\r\n").encode(encoding)


def cut(width, joint):
    return each_line(lambda line: joint.join(
        line[at:at + width] for at in range(0, len(line), width)))


FORMS = {
    "crlf": lambda log: log.replace("\n", "\r\n"),
    "cr-crlf": lambda log: log.replace("\n", "\r\r\n"),
    "cr": lambda log: log.replace("\n", "\r"),
    "no-newlines": lambda log: log.replace("\n", ""),
    "bom": lambda log: "\ufeff" + signed(bodies(log)).rstrip(),
    "utf-16-le": encoded("utf-16-le", codecs.BOM_UTF16_LE),
    "utf-16-be": encoded("utf-16-be", codecs.BOM_UTF16_BE),
    "utf-16-unmarked": encoded("utf-16-le"),
    "utf-32": encoded("utf-32"),
    "time-stamps": each_line(lambda line: f"[2024-05-01 12:00:07.123] {line}"),
    "arrows": each_line(lambda line: f'12:00:07 "ttyUSB0" -> {line} \t'),
    "colours": each_line(lambda line: "\33[0;32m" + line.replace(
        " ", "\33[0m \33(B\33[1m", 3) + "\33[m\33[K"),
    "titles": each_line(lambda line: line.replace("=", "\33]0;a=b\a=", 1)),
    "screen-titles": lambda log: log.replace("=", "\33ktty\33\\="),
    "flow-control": lambda log: log.replace("0x", "\x13\0\x110x"),
    "line-noise": lambda log: log.encode().replace(b"ex", b"e\xff\xfex"),
    "no-break-spaces": lambda log: log.replace(" ", "\xa0"),
    "wrapped": cut(80, "\n"),
    "saved-screen": lambda log: re.sub(" +\n", "\n", cut(80, "\n")(log)),
    "repeated": each_line(lambda line: f"{line}\r{line}"),
    "other-messages": lambda log: (
        "U-Boot 2023.01\nfw 2 loaded *00000000\n=> go 0x80200000\n" +
        log.replace("\nfw 5 ", "\nwatchdog: fw 1 ok\nfw 5 ") + "\nlogin: "),
}


@pytest.mark.parametrize("form", FORMS)
def test_as_terminals_save_it(verified, form):
    done = verified.decode(FORMS[form](verified.text), "--json")
    assert (done.stdout, done.stderr) == (verified.output, "")


def test_long_lines_of_an_operator_console(verified):
    text = "a\\\\" * 1500
    log = signed([*verified.bodies[:-1], f'output fd=1 data="{text}"',
                  verified.bodies[-1]])
    done = verified.decode(cut(1999, "\\\n12:00:07 \\")(log), "--json")
    assert (done.stdout, done.stderr.strip()) == (verified.output, "a\\" * 1500)


def test_a_log_that_the_task_printed_is_only_text(verified):
    inner = signed(["log format=1 mode=run", "end result=exited status=9"])
    output = 'output fd=1 data="' + inner.replace("\n", "\\n") + '"'
    log = signed([*verified.bodies[:-1], output, verified.bodies[-1]])
    assert verified.decode(log, "--json").stderr == inner
    run = verified.run(re.sub(r"fw (\d+ output)", r"f? \1", log))
    assert run.pop("log")["damaged"] == 1 and run == verified.live


def test_several_boots(verified):
    other = signed([*verified.bodies[:-1], "end result=exited status=7"])
    cut_short = "".join(verified.lines[:20])
    log = cut_short + other + verified.text + cut_short
    done = verified.decode(log, "--json")
    first = len((cut_short + other + verified.text).splitlines()) - len(
        verified.lines) + 1
    assert done.stdout == verified.output
    assert (f"holds 4 boots; taking boot 3 (lines {first} to "
            f"{first + len(verified.lines) - 1}), the last that reached its end"
            ) in done.stderr
    assert verified.run(log, "--boot", 2)["status"] == 7
    run = verified.run(log, "--boot", 1, status=3)
    assert "stops at line 20" in run["error"]
    assert "no --boot 5" in verified.decode(log, "--boot", 5, status=2).stderr
    # A boot is told from the one before even without its first lines.
    assert "taking boot 2" in verified.decode(
        [cut_short, *verified.lines[1:]]).stderr
