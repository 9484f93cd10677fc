"""Usage: run.py BUILD [WORD...]

Plants each fault of faults.py in OpenSBI, and prints which checks of
`framewalk bringup` catch it. With words, only the faults that have one in
their name. It fails if less than 90% of those that QEMU can show are caught.
"""
import fnmatch
import json
import pathlib
import re
import shlex
import shutil
import subprocess
import sys

from faults import FAULTS, MENDS

LEAST_SHARE = 0.9

BUILD = pathlib.Path(sys.argv[1]).resolve()
MANUAL = (pathlib.Path(__file__).resolve().parents[2]
          / "docs" / "bringup-internals.md")
WORK = BUILD / "mutants"
SOURCE = WORK / "source"
TREE = WORK / "raw-events.dtb"

DRIVERS = """FDT_IPI FDT_IPI_MSWI FDT_IRQCHIP FDT_IRQCHIP_PLIC FDT_SERIAL
    FDT_SERIAL_UART8250 FDT_SERIAL_SIFIVE FDT_TIMER FDT_TIMER_MTIMER"""
MACHINES = {
    "virt": f"--machine virt,dtb={TREE} --raw-event 2",
    "no-sstc": "--cpu rv64,sscofpmf=true,sstc=false --smp 2",
    "sifive_u": "--machine sifive_u",
    "qemu10": f"--qemu {BUILD}/qemu10/qemu --cpu rv64,sscofpmf=true,"
              "smcdeleg=true,ssccfg=true,smcsrind=true,sscsrind=true",
}


def execute(*command):
    return subprocess.run(list(map(str, command)), cwd=SOURCE, text=True,
                          stdout=subprocess.PIPE, check=True).stdout


def build_stock():
    """Builds it once, and gives the commands that make has run."""
    log = WORK / "commands"
    if not log.exists():
        shutil.rmtree(WORK, ignore_errors=True)
        shutil.copytree(BUILD / "opensbi" / "source", SOURCE)
        (SOURCE / "platform/generic/configs/minimal").write_text(
            "".join(f"CONFIG_{name}=y\n" for name in DRIVERS.split()))
        log.write_text(execute(
            "make", "V=1", "CROSS_COMPILE=riscv64-linux-gnu-",
            "PLATFORM=generic", "PLATFORM_DEFCONFIG=minimal", "FW_JUMP=n",
            "FW_PAYLOAD=n"))
    return [shlex.split(line.split(";")[-1])
            for line in log.read_text().splitlines()
            if re.search(r"riscv64-linux-gnu-gcc .* -o \S+\.(o|elf)$", line)]


def write_tree():
    """QEMU's own tree has no raw event. Its selector for instructions is 2."""
    execute("qemu-system-riscv64", "-M", f"virt,dumpdtb={TREE}", "-smp", 2,
            "-m", "512M", "-cpu", "rv64,sscofpmf=true", "-nic", "none",
            "-display", "none")
    [node] = [node for node in ("/pmu", "/soc/pmu")
              if "pmu" in execute("fdtget", "-l", TREE,
                                  node[:-4] or "/").split()]
    execute("fdtput", "-t", "x", TREE, node, "riscv,raw-event-to-mhpmcounters",
            0, 2, "ffffffff", "ffffffff", "7fff8")


def apply(edit, text):
    start = re.search(rf"^\w.*\b{edit.function}\([^;]*?\)\n(?={{)", text, re.M)
    assert start, edit
    at = text.index(edit.old, start.end(), text.index("\n}", start.end()))
    return text[:at] + edit.new + text[at + len(edit.old):]


def build(commands, edits):
    """The edited objects come first, so the library's own are not linked."""
    objects = []
    for file in {edit.file for edit in edits}:
        text = (SOURCE / file).read_text()
        for edit in edits:
            text = apply(edit, text) if edit.file == file else text
        copy = WORK / pathlib.Path(file).name
        copy.write_text(text)
        [usual] = [each for each in commands if str(SOURCE / file) in each]
        objects.append(copy.with_suffix(".o"))
        execute(*usual[:usual.index("-c")], "-w", "-g0", "-c", copy, "-o",
                objects[-1])
    [link] = [each for each in commands if each[-1].endswith("fw_dynamic.elf")]
    execute(link[0], *objects, *link[1:-1], WORK / "mutant.elf", "-s")
    execute("riscv64-linux-gnu-objcopy", "-O", "binary", WORK / "mutant.elf",
            WORK / "mutant.bin")


def bringup(machine, *options):
    """The checks that were run, and as one more failure the place of a hang."""
    done = subprocess.run(
        [BUILD / "bin" / "framewalk", "bringup", "--json", "--timeout", "20",
         "--bios", WORK / "mutant.bin", *MACHINES[machine].split(), *options],
        capture_output=True, text=True)
    assert done.stdout, done.stderr
    [run] = json.loads(done.stdout)["runs"]
    if place := re.match(r"at (?:cpu\d+ )?(\S+): (.*)", run.get("error", "")):
        run["checks"].append({"name": place[1], "result": "failed",
                              "expected": "an end", "seen": place[2]})
    return run["checks"]


def failures(machine):
    return [check for check in bringup(machine) if check["result"] == "failed"]


def check_controls(commands):
    build(commands, [])
    for machine in MACHINES:
        assert not failures(machine), f"stock OpenSBI fails on {machine}"
    build(commands, MENDS)
    passed = {check["name"] for check in bringup("virt", "--strict")
              if check["result"] == "passed"}
    assert {edit.check for edit in MENDS} <= passed, "a mended defect fails"


def is_caught(commands, fault):
    build(commands, [fault])
    failed = failures(fault.machine)
    own = [check for check in failed
           if fnmatch.fnmatch(check["name"], fault.check)]
    others = sorted({check["name"] for check in failed if check not in own[:1]})
    verdict = "caught" if own else "unseen" if fault.unseen else "MISSED"
    print(f"{verdict}  {fault.name} [{fault.machine}]")
    if own:
        print("        {name}: expected {expected}; seen {seen}"
              .format(**own[0]))
    elif fault.unseen:
        print(f"        {fault.unseen}")
    if others:
        print(f"        {len(others)} more, such as {' '.join(others[:4])}")
    sys.stdout.flush()
    return bool(own)


def main():
    commands = build_stock()
    write_tree()
    check_controls(commands)
    faults = [fault for fault in FAULTS
              if any(word in fault.name for word in sys.argv[2:] or [""])]
    missed = [fault for fault in faults if not is_caught(commands, fault)]
    unseen = sum(bool(fault.unseen) for fault in missed)
    caught, shown = len(faults) - len(missed), len(faults) - unseen
    print(f"{len(faults)} faults: {caught} caught of the {shown} that QEMU can "
          f"show, and {unseen} that it cannot")
    if len(faults) == len(FAULTS):
        figure = (f"catches {caught} of the {shown} faults that QEMU can show, "
                  f"out of {len(FAULTS)}.")
        assert figure in MANUAL.read_text(), f"the manual must say: {figure}"
    return caught < LEAST_SHARE * shown


if __name__ == "__main__":
    sys.exit(main())
