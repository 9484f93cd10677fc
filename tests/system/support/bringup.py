"""Running the bring-up checks, and reading their TAP without our own C."""
import dataclasses
import functools
import json
import re
import socket
import subprocess

from support.harness import BUILD, binutil, qemu_version

VERDICT = re.compile(r"(not )?ok (\d+) - (?:(cpu\d+|missing-cpu) )?(\S+)"
                     r"(?: # (SKIP|TODO) (.+))?")

MACHINES = {
    "riscv64": "-M virt -cpu rv64,sscofpmf=true -monitor none -serial stdio",
    "s390x": "-M s390-ccw-virtio -nodefaults -action panic=exit-failure "
             "-chardev stdio,id=c -device sclpconsole,chardev=c",
}
ICOUNT = {"riscv64": ["-icount", "shift=0,sleep=off"],
          "s390x": ["-icount", "shift=3,sleep=off"]}

# The checks that each major version of QEMU fails, with its own OpenSBI: 1.1
# for QEMU 7, and 1.6 for QEMU 10.
CPU_TIMER = ("timer/cpu-timer/withdraw timer/cpu-timer/past "
             "timer/cpu-timer/negative ")
OPENSBI = ("trap/vectored pmu/outside pmu/flags/cache pmu/errors/again "
           "pmu/errors/set ")
DEFECTS = {
    ("riscv64", 7): OPENSBI + (
        "trap/time pmu/flags/skip pmu/errors/undefined "
        "pmu/errors/read trap/state/csr trap/state/amo pmu/stop "
        "pmu/filter/user pmu/filter/supervisor pmu/filter/machine "
        "pmu/from-zero pmu/stale-deadline pmu/shared-deadline "
        "pmu/same-event"),
    ("riscv64", 10): OPENSBI + (
        "pmu/base/fw pmu/info/fw pmu/errors/read-hi "
        "ipi/errors pmu/overflow/instructions "
        "pmu/overflow/cycles pmu/sse"),
    ("s390x", 7): CPU_TIMER + "per/branch per/stepped-branch "
                              "per/condition-code",
    ("s390x", 10): CPU_TIMER + "per/store per/stepped-branch",
}


@functools.lru_cache
def defects(arch):
    return set(DEFECTS[arch, qemu_version()].split())


@dataclasses.dataclass
class Check:
    cpu: str
    name: str
    result: str
    reason: str
    details: dict


class Tap:
    """A whole stream, checked for its plan, its numbering and its failures."""

    def __init__(self, console):
        self.text = console[console.index("# framewalk bringup"):]
        self.text = self.text.replace("\r", "")
        self.checks = []
        announced = None
        for line in self.text.splitlines():
            if match := VERDICT.fullmatch(line):
                self.add(match, announced)
            elif line.startswith("#   "):
                key, value = line[4:].split(": ", 1)
                self.checks[-1].details[key] = value
            else:
                assert re.match(r"# \S|1\.\.\d+", line), line
                announced = line
        [planned] = re.findall(r"^1\.\.(\d+)", self.text, re.M)
        assert int(planned) == len(self.checks), self.text
        assert announced.startswith("# done: "), self.text
        for check in self.checks:
            if check.result == "failed" or "seen" in check.details:
                assert {"expected", "seen", "spec"} <= set(check.details)

    def add(self, match, announced):
        failed, number, cpu, name, directive, reason = match.groups()
        assert int(number) == len(self.checks) + 1
        assert announced == " ".join(filter(None, ["#", cpu, name]))
        result = {"SKIP": "skipped", "TODO": "known",
                  None: "failed" if failed else "passed"}[directive]
        assert bool(failed) == (result in ("failed", "known"))
        self.checks.append(Check(cpu, name, result, reason, {}))

    def names(self, *results):
        return {each.name for each in self.checks if each.result in results}

    def __getitem__(self, name):
        [check] = [each for each in self.checks if each.name == name]
        return check


def qemu_command(arch, arguments, *options, firmware="firmware", icount=True):
    """QEMU with only a console: no semihosting, and no initrd."""
    return [f"qemu-system-{arch}", *MACHINES[arch].split(), "-m", "64M",
            "-nic", "none", "-display", "none", "-no-reboot",
            *(ICOUNT[arch] if icount else []),
            "-kernel", str(BUILD / arch / f"{firmware}.elf"),
            "-append", f"mode=bringup {arguments}", *map(str, options)]


def boot(arch, arguments, *options, **keywords):
    done = subprocess.run(qemu_command(arch, arguments, *options, **keywords),
                          stdin=subprocess.DEVNULL, capture_output=True,
                          text=True, timeout=300)
    assert "# framewalk bringup" in done.stdout, done.stdout + done.stderr
    return Tap(done.stdout)


def ask_gdb_stub(stream, packet):
    stream.write(f"${packet}#{sum(packet.encode()) % 256:02x}".encode())
    reply = b""
    while (byte := stream.read(1)) not in (b"#", b""):
        reply += byte
    return reply.split(b"$")[-1].decode()


def ask_monitor(stream, command):
    stream.write(json.dumps({"execute": command}).encode())
    return next(reply["return"] for reply in map(json.loads, stream)
                if "return" in reply)


def run_to(symbol, arch, arguments, *options):
    """Stops at a symbol. Gives the console so far, and QEMU's own count of
    the instructions of all modes. A stop spoils its clock, so it cannot go on.
    """
    symbols = binutil(arch, "nm", BUILD / arch / "firmware.elf")
    address = re.search(rf"^(\w+) T {symbol}$", symbols, re.M)[1]
    pairs = socket.socketpair(), socket.socketpair()
    theirs = [pair[1].fileno() for pair in pairs]
    command = qemu_command(
        arch, arguments, *options, "-S", "-gdb", "chardev:gdb",
        "-mon", "qmp,mode=control",
        "-chardev", f"socket,id=gdb,fd={theirs[0]}",
        "-chardev", f"socket,id=qmp,fd={theirs[1]}")
    with pairs[0][0], pairs[1][0], subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            text=True, pass_fds=theirs) as qemu:
        try:
            for ours, other in pairs:
                ours.settimeout(120)
                other.close()
            gdb, monitor = (ours.makefile("rwb", 0) for ours, _ in pairs)
            assert ask_gdb_stub(gdb, f"Z1,{address},2") == "OK"
            assert ask_gdb_stub(gdb, "c").startswith("T05")
            ask_monitor(monitor, "qmp_capabilities")
            count = ask_monitor(monitor, "query-replay")["icount"]
        finally:
            qemu.kill()
        return qemu.stdout.read(), count


def boot_counted(arch, *rest):
    """The Tap, and the instructions from the firmware's entry to its end."""
    def usual(symbol):
        """With two harts, OpenSBI's boot now and then takes another path."""
        boots = [run_to(symbol, arch, *rest)
                 for _ in range(3 if "-smp" in rest else 1)]
        return sorted(boots, key=lambda boot: boot[1])[len(boots) // 2]

    console, count = usual("platform_power_off")
    if arch == "riscv64":  # OpenSBI has booted before
        count -= usual("_start")[1]
    return Tap(console), count
