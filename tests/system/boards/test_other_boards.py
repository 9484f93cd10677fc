"""Machines whose memory, timers or way of stopping are not the usual ones."""
import re

import pytest

from support import machine
from support.boards import LAST_OF_TAP, QEMU, U_BOOT, USUAL, console
from support.bringup import Tap
from support.harness import (BUILD, ROOT, execute, framewalk, one_run,
                             walkers)
from support.machine import Log


def test_s390x_boots_with_64_gigabytes(build):
    """The SCLP then gives the size of an increment in its wider field."""
    command = machine.qemu_command("s390x", build("s390x", "hard/leaf.c"),
                                   "mode=verify walkers=exact")
    log = Log(execute(
        *machine.replaced(command, "-m", "64G"), "-machine", "memory-backend=m",
        "-object", "memory-backend-ram,id=m,size=64G,reserve=off").stdout)
    assert log.one("walker")["exact"] == log.end["steps"] > 0


def test_s390x_offers_tasks_its_storage_above_two_gigabytes(build, source):
    """The refusal says how much is free, and no page need be touched."""
    task = source("char big[3500ul << 20]; int main(void) { return *big; }")
    command = machine.qemu_command("s390x", build("s390x", task), "mode=run")
    log = Log(execute(*machine.replaced(command, "-m", "3G"),
                      status=1).stdout)
    free = re.search(r"(\d+) bytes are free", log.one("error")["text"])
    assert 3000 << 20 < int(free[1]) < 3 << 30


def with_memory(tmp_path, board, *banks):
    """QEMU's options for that board, with these (base, size) as its RAM."""
    tree = tmp_path / "tree"
    execute(*QEMU["riscv64"], *board, "-M", f"dumpdtb={tree}")
    execute("fdtput", "-t", "x", tree, "/memory@80000000", "reg",
            *(word for bank in banks for value in bank
              for word in (hex(value >> 32), hex(value & 0xffffffff))))
    return [*QEMU["riscv64"], *board, "-dtb", tree]


@pytest.mark.full
def test_an_initrd_may_lie_in_another_bank(build, tmp_path):
    task, place = build("riscv64", "hard/leaf.c"), 0xc0100000
    command = with_memory(tmp_path, ["-M", "virt", "-m", "2G"],
                          (0x80000000, 64 << 20), (0xc0000000, 64 << 20))
    for name, value in ("start", place), ("end", place + task.stat().st_size):
        execute("fdtput", "-t", "x", tmp_path / "tree", "/chosen",
                f"linux,initrd-{name}", hex(value))
    log = Log(console([
        *command, "-kernel", BUILD / "riscv64/firmware.elf", "-append",
        "mode=verify walkers=exact",
        "-device", f"loader,file={task},addr={place:#x},force-raw=on"]))
    assert log.one("walker")["exact"] == log.end["steps"] > 0


@pytest.mark.full
def test_ram_may_lie_in_the_first_gigabyte(build, tmp_path):
    """QEMU backs sifive_u's flash with RAM. The walker's guard needs fences."""
    command = with_memory(tmp_path, ["-M", "sifive_u", "-smp", "2"],
                          (0x20000000, 256 << 20))
    image, task = tmp_path / "image", build("riscv64", "hard/leaf.c")
    where = ["image", "-o", image, "--arch", "riscv64", "--base", "0x20280000"]
    framewalk(*where, "bringup", "--quick", "--filter", "memory,chains")
    tap = Tap(console([*command, "-kernel", image], LAST_OF_TAP))
    assert tap["chains/sbi-timer"].result == "passed"
    verify = ["verify", "--walker", ROOT / "docs/examples/my_walker.c", task]
    framewalk(*where, *verify)
    log = Log(console([*command, "-kernel", image]))
    assert {each["name"]: each["exact"] for each in log.all("walker")} == {
        name: each["exact"] for name, each in walkers(one_run(*verify)).items()}


@pytest.mark.full
def test_booti_places_an_image_beyond_the_first_gigabyte_of_ram(tmp_path):
    image = tmp_path / "image.bin"
    framewalk("image", "-o", image, "--base", "0xc0400000", "--ram",
              "0x80000000", "bringup", "--filter", "user/entry")
    text = console(
        QEMU["riscv64"] + ["-M", "virt", "-m", "2G", "-kernel", U_BOOT,
                           "-device", f"loader,file={image},addr=0x84000000"],
        LAST_OF_TAP,
        answers=[("Net:", "\nbooti 0x84000000 - $fdtcontroladdr\n")])
    assert Tap(text)["user/entry"].result == "passed"


def test_an_interrupt_may_linger_after_its_timer_is_disarmed(arch, build):
    log = Log(execute(*machine.qemu_command(
        arch, build(arch, "hard/leaf.c"), "mode=run fault=lingering",
        BUILD / arch / "faulty.elf")).stdout)
    assert log.end["status"] == 0


@pytest.mark.parametrize("arch, board", [
    ("riscv64", "-M virt"), ("riscv64", "-M spike -cpu rv64,sstc=false"),
    ("s390x", "-M s390-ccw-virtio -action panic=exit-failure")])
def test_an_image_gives_the_simulator_its_status(arch, board, tmp_path):
    image = tmp_path / "image"
    for required, status in ("user", 0), ("cpu/clock", 1):
        framewalk("image", "-o", image, "--arch", arch, "bringup", "--quick",
                  "--filter", "user/entry,cpu/clock", "--require", required)
        done = execute(*QEMU[arch], *board.split(), "-kernel", image,
                       status=status)
        assert f"passed, {status} failed" in done.stdout


def test_a_bail_out_powers_off_with_a_failure(arch):
    panic = ["-action", "panic=exit-failure"] * (arch == "s390x")
    done = execute(*QEMU[arch], *USUAL[arch], *panic, "-kernel",
                   BUILD / arch / "firmware.elf", "-append",
                   "mode=bringup cpus=0", status=1)
    assert "Bail out! the boot argument cpus" in done.stdout
