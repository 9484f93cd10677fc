"""Booting the firmware by hand, with the QEMU commands that the manual gives.

The log is read here without any of the project's C code.
"""
import functools
import os
import re
import shlex
import struct
import zlib

from support.harness import BUILD, ROOT, execute, pmu_interrupts, qemu_version

FIELD = re.compile(r' (\w+)=("(?:[^"\\]|\\.)*"|\S*)')
LISTS = {"chain", "truth", "registers", "args", "list"}


def qemu_command(arch, task, arguments, firmware=None):
    page = ROOT / "docs" / "reference" / "boot-arguments.md"
    manual = page.read_text().replace("\\\n", "")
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
        """The truth at each step. No step's record may be missing."""
        steps = self.all("step")
        assert len(steps) == sum(task["steps"] - task.get("skipped", 0)
                                 for task in self.all("verify"))
        return [step["truth"] for step in steps]


def cpu_without_fpu():
    """QEMU's name for it. Since 8.1, an extension of the FPU must go too."""
    return "rv64,f=false,d=false" + ",zfa=false" * (qemu_version() >= 8)


def keep_to_this_cpu():
    """As the command does for QEMU under icount: it halves a step's cost."""
    with open("/proc/self/stat") as stat:
        cpu = int(stat.read().rsplit(")", 1)[1].split()[36])
    os.sched_setaffinity(0, [cpu])
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def boot(arch, task, arguments="", *, result="exited", firmware=None,
         change=None, add=(), one_cpu=True):
    """Runs the firmware, checks how it ended, and gives its Log.

    `change` maps QEMU's options to other values, and `add` lists more.
    """
    words = qemu_command(arch, task, arguments, firmware)
    for option, value in (change or {}).items():
        words = replaced(words, option, value)
    prepare = keep_to_this_cpu if one_cpu and "-icount" in words else None
    log = Log(execute(*words, *add, status=None, timeout=120,
                      preexec_fn=prepare).stdout)
    assert log.end["result"] == result, log.records[-3:]
    return log


# Every way to get interrupts: the ISA, boot arguments, and QEMU's options.
SOURCES = {
    "pmu-instructions": ("riscv64", "event=instructions", {}),
    "pmu-cycles": ("riscv64", "event=cycles", {}),
    "sstc": ("riscv64", "source=sstc", {}),
    "sbi-timer": ("riscv64", "source=sbi-timer", {}),
    "sbi-timer-without-sstc": ("riscv64", "source=sbi-timer",
                               {"-cpu": "rv64,sstc=false"}),
    "cpu-timer": ("s390x", "source=cpu-timer", {}),
}
if not pmu_interrupts():
    del SOURCES["pmu-instructions"], SOURCES["pmu-cycles"]


def boot_with(source, task, arguments):
    """boot() with one of SOURCES."""
    arch, choice, change = SOURCES[source]
    return boot(arch, task, f"{choice} {arguments}", change=change)


@functools.lru_cache
def truths(arch, task):
    """The truth at every step of a task."""
    return boot(arch, task, "mode=verify walkers=frame log-steps=1").truths()


def bundle(elf, *arguments):
    """The bytes of a bundle, laid out as the manual says."""
    parts = [elf.read_bytes(), "".join(f"{a}\0" for a in arguments).encode()]
    header = b"FWBUNDLE" + struct.pack("<II", 1, len(parts))
    body = b""
    for kind, part in enumerate(parts, 1):
        offset = 16 + 24 * len(parts) + len(body)
        header += struct.pack("<IIQQ", kind, 0, offset, len(part))
        body += part + bytes(-len(part) % 8)
    return header + body
