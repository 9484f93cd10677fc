"""An image boots with neither -initrd nor -append, under any loader."""
import re
import struct

import pytest

from support import machine
from support.boards import (LAST_OF_TAP, QEMU, U_BOOT, USUAL, console,
                            hercules_files)
from support.harness import binutil, execute, framewalk, one_run, walkers
from support.machine import Log

full = pytest.mark.full

BASES = {"riscv64": [0x80200000, 0x84003000], "s390x": [0x10000, 0x1234000]}
OPENSBI = "/usr/lib/riscv64-linux-gnu/opensbi/generic/fw_jump.bin"


def loading(arch, image, base):
    """QEMU's options to load an image, and start it at its base."""
    if image.suffix == ".hex" and arch == "s390x":
        binutil(arch, "objcopy", "-I", "ihex", "-O", "binary", image,
                image.with_suffix(".bin"))
        return ["-kernel", image.with_suffix(".bin")]
    if image.suffix == ".elf" or arch == "s390x":
        return ["-kernel", image]
    place = "" if image.suffix == ".hex" else f",addr={base:#x}"
    loader = ["-device", f"loader,file={image}{place}"]
    if base == BASES[arch][0]:
        return ["-bios", OPENSBI, *loader]
    jump = image.with_suffix(".jump")  # auipc t0, ...; jr t0
    jump.write_bytes(struct.pack("<2I", base - BASES[arch][0] | 0x297, 0x28067))
    return ["-kernel", jump, *loader]


@pytest.fixture(scope="session")
def greeter(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "greeter.c"
    path.write_text(r"""
        #include <string.h>
        #include <unistd.h>

        int main(int argc, char **argv)
        {
            char input[20];

            write(1, argv[argc - 1], strlen(argv[argc - 1]));
            write(1, input, read(0, input, sizeof(input)));
            return 5;
        }""")
    return path


@pytest.mark.parametrize("which", [0, 1], ids=["usual", "moved"])
@pytest.mark.parametrize("form", ["elf", "bin", "hex"])
def test_every_format_boots_at_two_addresses(arch, form, which, build, greeter,
                                             tmp_path):
    image, base = tmp_path / f"image.{form}", BASES[arch][which]
    (tmp_path / "input").write_text(", world")
    with open(tmp_path / "input") as text:
        made = one_run("image", "-o", image, "--base", hex(base), "run",
                       build(arch, greeter), "--", "hello", stdin=text)
    assert (made["format"], made["base"]) == (form, hex(base))
    log = Log(console(QEMU[arch] + USUAL[arch] + loading(arch, image, base)))
    assert (log.output(), log.end["status"]) == ("hello, world", 5)


def test_an_image_that_no_board_can_run_says_so(build, tmp_path):
    done = framewalk("image", "-o", tmp_path / "image", "record", "--skid", 4,
                     build("riscv64", "hard/leaf.c"))
    assert "only under QEMU's -icount" in done.stderr


def test_one_image_verifies_on_three_machines(build, tmp_path):
    elf, image = build("riscv64", "hard/leaf.c"), tmp_path / "image"
    command = ["verify", "--walker", "frame", "--max-stack", 2, elf]
    framewalk("image", *command, "-o", image)
    expected = walkers(one_run(*command))["frame"]
    for board in (["virt"], ["spike", "-cpu", "rv64,sstc=false"],
                  ["sifive_u", "-smp", "2"]):
        log = Log(console(QEMU["riscv64"] + ["-M", *board, "-kernel", image]))
        assert log.one("source")["stepper"] == "breakpoint"
        found = log.one("walker")
        assert all(found[key] == expected[key]
                   for key in ("name", "exact", "missing", "claimed"))


def test_quick_bringup_fits_in_four_megabytes(arch, tmp_path):
    """The image must lie below QEMU's device tree, or its BIOS."""
    image = tmp_path / "image"
    option = {"riscv64": "--base=0x80100000", "s390x": "--format=bin"}[arch]
    framewalk("image", "--arch", arch, "-o", image, option, "bringup",
              "--quick")
    text = console(QEMU[arch] + USUAL[arch]
                   + ["-m", "4M", "-kernel", image], LAST_OF_TAP)
    results = re.findall(r"^(?:not )?ok .*", text, re.M)
    assert len(results) > 5 and "Bail out!" not in text
    assert all(line.startswith("ok") or "# TODO" in line for line in results)


def test_a_misplaced_image_says_so_and_powers_off(build, greeter, tmp_path):
    image = tmp_path / "image.bin"
    framewalk("image", "-o", image, "--base", "0x80400000", "run",
              build("riscv64", greeter))
    text = execute(*QEMU["riscv64"], "-M", "virt", "-kernel", image,
                   status=1).stdout
    assert "not loaded at the address that it was linked for" in text


def test_sources_give_an_image_for_each_isa_that_can_have_the_base(greeter,
                                                                   tmp_path):
    framewalk("image", "-o", tmp_path / "both.hex", "run", greeter)
    framewalk("image", "-o", tmp_path / "again.hex", "run", greeter)
    framewalk("image", "-o", tmp_path / "one", "--base=0x90000000", "bringup")
    files = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert files.keys() == {"both.riscv64.hex", "both.s390x.hex", "one",
                            "again.riscv64.hex", "again.s390x.hex"}
    assert files["both.s390x.hex"] == files["again.s390x.hex"]
    assert "RISC-V" in binutil("riscv64", "readelf", "-h", tmp_path / "one")


@pytest.mark.parametrize("words, message", [
    ("bringup", "image needs -o FILE"),
    ("-o OUT build x.c", "an image cannot hold build"),
    ("-o OUT verify", "needs a program"),
    ("-o OUT record --svg x.svg x.c", "give it to `framewalk decode`"),
    ("-o OUT bringup --machine spike", "--machine has no effect in an image"),
    ("-o OUT --base 0x80200001 bringup", "a multiple of 4096"),
    ("-o OUT --base 80200000 bringup", "without 0x it is decimal"),
    ("-o OUT --base -4096 bringup", "a multiple of 4096"),
    ("-o OUT --base 0x1000 bringup", "--base for riscv64 must be from"),
    ("-o OUT --ram 0x90000000 --arch riscv64 bringup", "above the base"),
    ("-o OUT --ram 12 bringup", "--ram needs a multiple of 4096"),
    ("-o OUT bringup --filter nothing", "leave no check"),
    ("-o OUT --arch riscv64 bringup --filter sigp", "leave no check"),
    ("-o OUT --base 0x80200000 --arch s390x bringup", "--base for s390x"),
    ("-o OUT --base 0x100000000 --format hex bringup", "beyond 4 GB"),
    ("-o OUT --base 0x10000000 --format bin bringup", "begins at address 0"),
])
def test_a_bad_request_leaves_the_old_file(words, message, tmp_path):
    out = tmp_path / "out"
    out.write_text("old")
    done = framewalk("image", *(out if word == "OUT" else word
                                for word in words.split()), status=2)
    assert message in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@full
def test_decode_reads_an_image_with_an_own_walker_and_two_tasks(arch, build,
                                                                tmp_path):
    first, second = build(arch, "hard/leaf.c"), build(arch, "hard/stale_link.c")
    walker = tmp_path / "mine.c"
    walker.write_text("""
        #include <fwalk.h>

        enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
                                        const struct fwalk_regs *regs,
                                        struct fwalk_chain *chain)
        {
            return fwalk_frame(target, regs, chain);
        }""")
    command = ["verify", "--walker", walker, first, "--task", second]
    image, log = tmp_path / "image", tmp_path / "log"
    framewalk("image", "-o", image, "--base", BASES[arch][1], *command)
    log.write_text(execute(
        *machine.qemu_command(arch, None, None, image)).stdout)
    decoded = one_run("decode", "--elf", first, "--elf", second, log)
    live = walkers(one_run(*command))
    # A log does not say which file a walker came from.
    assert live["mine"].pop("origin").endswith("mine.c")
    assert walkers(decoded) == live


@full
def test_u_boot_moves_and_starts_a_binary(build, greeter, tmp_path):
    image = tmp_path / "image.bin"
    framewalk("image", "-o", image, "--base", "0x80400000", "run",
              build("riscv64", greeter), "--", "hello")
    text = console(
        QEMU["riscv64"] + ["-M", "virt", "-m", "256M", "-kernel", U_BOOT,
                           "-device", f"loader,file={image},addr=0x84000000"],
        answers=[("Net:", "\nbooti 0x84000000 - $fdtcontroladdr\n")])
    assert "Moving Image from 0x84000000 to 0x80400000" in text
    assert Log(text).output() == "hello"


@full
def test_hercules_starts_a_binary_as_the_manual_says(build, greeter, tmp_path):
    hercules_files(tmp_path)
    framewalk("image", "-o", tmp_path / "image.bin", "--base", "0x200000",
              "run", build("s390x", greeter), "--", "hello")
    text = console(["hercules", "-d"], cwd=tmp_path)
    assert Log(text).output() == "hello"


@full
def test_reserved_memory_is_left_alone(build, greeter, tmp_path):
    """With all but a few pages reserved, there is no room for the task."""
    image, tree = tmp_path / "image", tmp_path / "tree"
    made = one_run("image", "-o", image, "run", build("riscv64", greeter))
    start = int(made["end"], 16) + 0x3000
    execute(*QEMU["riscv64"], "-M", f"virt,dumpdtb={tree}", timeout=120)
    node = "/reserved-memory/other"
    execute("fdtput", "-pt", "x", tree, node, "reg", 0, hex(start), 0,
            hex(0x88000000 - start))
    log = Log(console(QEMU["riscv64"] + USUAL["riscv64"]
                      + ["-dtb", tree, "-kernel", image]))
    assert log.end["result"] == "error" and "memory" in log.one("error")["text"]
