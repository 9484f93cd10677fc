"""A fault inside the supervisor gives its registers and chain, and status 3."""
import re
import shutil
import subprocess

import pytest

from support import machine
from support.harness import BUILD, FRAMEWALK, Symbols, binutil, execute

# Code that puts 0x123 in a register and then faults, or jumps to nowhere.
MARKED = {"riscv64": ("t4", "930e3012"), "s390x": ("r4", "a7490123")}
FAULTS = {
    "illegal": {"riscv64": "0000", "s390x": "0000"},
    "astray": {"riscv64": "67000000", "s390x": "a719c00007f1"},
}


def damaged_firmware(arch, function, fault, path):
    """Writes the firmware with a fault at the start of one of its functions."""
    firmware = BUILD / arch / "firmware.elf"
    offset, address = re.search(r"LOAD +(\w+) (\w+)",
                                binutil(arch, "readelf", "-lW",
                                        firmware)).groups()
    at = (Symbols(arch, firmware).range(function).start
          - int(address, 16) + int(offset, 16))
    code = bytes.fromhex(MARKED[arch][1] + FAULTS[fault][arch])
    image = bytearray(firmware.read_bytes())
    image[at:at + len(code)] = code
    path.write_bytes(image)
    return path


def command_with(arch, function, fault, folder):
    """A copy of the command, which finds a damaged firmware beside it."""
    for name in "bin", arch:
        (folder / name).mkdir()
    for built in (BUILD / arch).iterdir():
        if built.name != "firmware.elf":
            (folder / arch / built.name).symlink_to(built)
    damaged_firmware(arch, function, fault, folder / arch / "firmware.elf")
    return shutil.copy(FRAMEWALK, folder / "bin")


@pytest.mark.parametrize("fault", FAULTS)
def test_the_command_names_the_chain(arch, fault, build, tmp_path):
    command = command_with(arch, "source_open", fault, tmp_path)
    said = execute(command, "run", build(arch, "hard/leaf.c"), status=3).stderr
    assert "the supervisor faulted: " in said
    assert f" {MARKED[arch][0]} 0000000000000123" in said
    names = re.findall(r"^  #\d+ +0x\w+ *(\w*)", said, re.M)
    assert names[0] == ("source_open" if fault == "illegal" else "")
    assert names[1:4] == ["find", "source_choose", "supervise"]
    assert re.search(r"source_choose\+0x\w+ at drivers/source_choose.c:\d+",
                     said)


def test_a_mode_without_a_log_bails_out(arch, tmp_path):
    firmware = damaged_firmware(arch, "pool_init", "illegal",
                                tmp_path / "firmware.elf")
    text = execute(*machine.qemu_command(arch, None, "mode=bringup", firmware),
                   status=1, timeout=120).stdout
    chain = re.findall(r"^# chain entry \d+: (\w+)", text, re.M)
    assert Symbols(arch, firmware).names(chain)[0] == "pool_init"
    assert re.search(r"^# register \d+: 0x123$", text, re.M)
    assert text.splitlines()[-1].startswith(
        f"Bail out! the supervisor faulted at {chain[0]}: illegal")


def test_a_core_without_instret_says_so(build, tmp_path):
    rdinstret, illegal = bytes.fromhex("f32220c0"), bytes.fromhex("f322f0ff")
    image = (BUILD / "riscv64" / "firmware.elf").read_bytes()
    (tmp_path / "firmware").write_bytes(image.replace(rdinstret, illegal))
    words = machine.qemu_command("riscv64", build("riscv64", "hard/leaf.c"),
                                 "mode=bringup", tmp_path / "firmware")
    with subprocess.Popen(["timeout", "60", *words], text=True,
                          stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE) as qemu:
        said = next((line for line in qemu.stdout if "Bail out" in line), "")
        qemu.terminate()
    assert said.startswith("Bail out! reading instret traps")
