"""Booting the firmware by hand, with the QEMU commands that the manual gives.

The log is read here without any of the project's C code.
"""
import re
import shlex
import zlib

from harness import BUILD, ROOT, execute

FIELD = re.compile(r' (\w+)=("(?:[^"\\]|\\.)*"|\S*)')
LISTS = {"chain", "truth"}


def qemu_command(arch, task, arguments, firmware=None):
    manual = (ROOT / "docs" / "log-format.md").read_text().replace("\\\n", "")
    words = shlex.split(re.search(rf"^qemu-system-{arch} .*", manual, re.M)[0])
    for option, value in (
            ("-kernel", firmware or BUILD / arch / "firmware.elf"),
            ("-initrd", task), ("-append", arguments)):
        words = replaced(words, option, value)
    return words


def replaced(words, option, value):
    """A command with another value for an option; None leaves it out."""
    at = words.index(option)
    new = [] if value is None else [option, str(value)]
    return words[:at] + new + words[at + 2:]


def parse_value(key, text):
    if key in LISTS:
        return [int(word, 16) for word in text.split(",") if word]
    if text.startswith('"'):
        return text[1:-1].encode().decode("unicode_escape")
    return int(text, 0) if re.fullmatch(r"\d+|0x[0-9a-f]+", text) else text


class Log:
    """A whole log, checked for its numbering, its checksums and its end."""

    def __init__(self, text):
        self.records = []
        for line in text.splitlines():
            if not line.startswith("fw "):
                continue
            body, checksum = line.rsplit(" *", 1)
            _, number, kind = body.split()[:3]
            assert zlib.crc32(body.encode()) == int(checksum, 16), line
            assert int(number) == len(self.records), line
            self.records.append((kind, {
                key: parse_value(key, value)
                for key, value in FIELD.findall(body)}))
        assert self.records and self.records[-1][0] == "end", text[-2000:]
        self.end = self.records[-1][1]

    def all(self, kind):
        return [fields for each, fields in self.records if each == kind]

    def one(self, kind):
        found = self.all(kind)
        assert len(found) == 1, (kind, self.records[-3:])
        return found[0]

    def output(self):
        return "".join(record["data"] for record in self.all("output"))

    def truths(self):
        return [step["truth"] for step in self.all("step")]


def boot(arch, task, arguments="", *, result="exited", firmware=None,
         change=None, add=()):
    """Runs the firmware, checks how it ended, and gives its Log.

    `change` maps QEMU's options to other values, and `add` lists more.
    """
    words = qemu_command(arch, task, arguments, firmware)
    for option, value in (change or {}).items():
        words = replaced(words, option, value)
    log = Log(execute(*words, *add, status=None, timeout=120).stdout)
    assert log.end["result"] == result, log.records[-3:]
    return log
