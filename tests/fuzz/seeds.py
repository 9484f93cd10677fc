"""Usage: seeds.py BUILD FOLDER

Makes the fuzz targets' first inputs, in a folder for each target. They are
small, since a fuzzer gets further with many short runs than with few long ones.
"""
import pathlib
import shutil
import struct
import sys
import tempfile

TESTS = pathlib.Path(__file__).resolve().parents[1]
sys.path.append(str(TESTS / "system"))
from support import sframe  # noqa: E402
from support.captures import capture  # noqa: E402
from support.harness import execute, find_task  # noqa: E402
from support.machine import bundle  # noqa: E402
from support.recordings import (FILE, pack_parts, read_parts,  # noqa: E402
                                write_parts)

PROGRAMS = ["dynamic_frames.c", "false_returns.c", "parked_registers.c",
            "saved_registers.c", "shrink_wrap.c", "stack_probes.c",
            "threaded.c", "no_cfi_{arch}.S", "handwritten_{arch}.S"]
FLAGS = {
    "riscv64": ["-O2 -fno-omit-frame-pointer", "-Os -msave-restore"],
    "s390x": ["-O2 -mbackchain -march=z196", "-Os -march=z10"],
}
TABLES = ["-fasynchronous-unwind-tables", "-fno-asynchronous-unwind-tables -g1"]

# The targets cfi.c and code.c know these addresses.
SCRIPT = """SECTIONS {
    . = 0x10000; .text : { *(.text*) } .rodata : { *(.rodata* .srodata*) }
    .data : { *(.data* .sdata* .got*) } .bss : { *(.bss* .sbss*) }
    .eh_frame 0x30000 : { *(.eh_frame) } .debug_frame 0 : { *(.debug_frame) }
    /DISCARD/ : { *(.debug_* .comment .note* .riscv.*) }
}"""
LINK = ("-static -nostdlib -no-pie -fno-pie -fno-stack-protector -w"
        " -Wl,-e,0x10000,-z,max-page-size=8,--build-id=none"
        " -Wl,--unresolved-symbols=ignore-all")

ARGUMENTS = [
    "mode=verify walkers=exact,frame max-stack=4096 log-steps=1 examples=3",
    "mode=record period=53 skid=2-9 skid-policy=corrected seed=7 event=cycles",
    "mode=skid skid=0,4,8-128 source=sstc max-steps=1000 stepping=1",
]


def keep(target, name, data):
    (folder / target).mkdir(exist_ok=True)
    if data:
        (folder / target / name).write_bytes(data)


def section(arch, elf, name):
    dump = scratch / "section"
    dump.write_bytes(b"")
    execute(f"{arch}-linux-gnu-objcopy", f"--dump-section={name}={dump}", elf,
            scratch / "copy", status=None)
    return dump.read_bytes()


def programs(arch):
    elf, script = scratch / "seed.elf", scratch / "seed.ld"
    script.write_text(SCRIPT)
    for program in PROGRAMS:
        source = find_task("hard/" + program.format(arch=arch))
        for number, flags in enumerate(zip(FLAGS[arch], TABLES)):
            name = f"{source.stem}-{number}"
            execute(f"{arch}-linux-gnu-gcc", *" ".join([*flags, LINK]).split(),
                    "-isystem", build / arch / "sysroot" / "include",
                    "-T", script, source, "-lgcc", "-o", elf)
            keep(f"program-{arch}", name, elf.read_bytes())
            keep(f"cfi-{arch}", name, section(arch, elf, ".eh_frame") or
                 section(arch, elf, ".debug_frame"))
            execute(f"{arch}-linux-gnu-objcopy", "-O", "binary", "-j", ".text",
                    "-j", ".rodata", elf, scratch / "code")
            keep(f"code-{arch}", name, (scratch / "code").read_bytes())
            execute(build / "bin" / "framewalk", "table", elf, "-o",
                    scratch / "table")
            keep(f"table-{arch}", name, (scratch / "table").read_bytes())
            if arch == "riscv64":
                keep("loader", name, elf.read_bytes())
            else:
                execute(build / "bin" / "framewalk", "table", "--sframe", elf,
                        "-o", scratch / "table")
                keep("sframe-s390x", name, (scratch / "table").read_bytes())


def device_trees():
    for machine in ["virt", "sifive_u", "spike"]:
        path = scratch / "tree"
        execute("qemu-system-riscv64", "-M", f"{machine},dumpdtb={path}",
                "-nic", "none", "-display", "none", "-append", "mode=run",
                "-kernel", build / "riscv64" / "firmware.elf")
        blob = path.read_bytes()
        header = struct.unpack_from(">10I", blob)
        # It ends with its strings. The rest is padding.
        keep("fdt", machine, blob[:header[3] + header[8]])


def logs():
    """Short logs, plain and as terminal programs save them."""
    task = scratch / "task.elf"
    execute(build / "bin" / "framewalk", "build", "--arch", "s390x", "-o", task,
            find_task("hard/leaf.c"))
    for number, line in enumerate(["mode=verify walkers=frame max-steps=40",
                                   "mode=record period=7 max-steps=30"]):
        log = capture("s390x", task, line)
        keep("log", f"plain-{number}", log.encode())
        keep("log", f"wide-{number}", log[:400].encode("utf-16"))
        keep("log", f"coloured-{number}",
             log.replace("\n", "\33[0m\r\n[0.5] \33]0;t\a\33[1;32m").encode())
    keep("log", "text", b'fw 3 output fd=1 data="a\\n\\x00\\"\\\\"')


def recordings():
    """Each is whole, and unpacked. Its files are cut, to keep it small."""
    path = scratch / "recording"
    for arch, steps in zip(FLAGS, [60, 400]):
        execute(build / "bin" / "framewalk", "verify", "--arch", arch,
                find_task("hard/signals.c"), "--max-steps", str(steps),
                "--walker", "frame,libdw", "--save", path)
        parts = [[kind, task, name, data[:64] if kind == FILE else data]
                 for kind, task, name, data in read_parts(path)]
        keep("recording", f"parts-{arch}", pack_parts(parts))
        keep("recording", arch, write_parts(path, parts).read_bytes())


build, folder = map(pathlib.Path, sys.argv[1:])
shutil.rmtree(folder, ignore_errors=True)
folder.mkdir(parents=True)
with tempfile.TemporaryDirectory() as scratch:
    scratch = pathlib.Path(scratch)
    for arch in FLAGS:
        programs(arch)
    keep("sframe-s390x", "version-2", sframe.section(2, sframe.SORTED, [
        {"start": 0x10000, "size": 64, "info": sframe.MASKED, "repeat": 32,
         "rows": [(0, sframe.SP, [0]), (6, sframe.FP, [20, -48, 33])]}]))
    device_trees()
    logs()
    recordings()
    (scratch / "tiny").write_bytes(b"\x7fELF")
    keep("bundle", "one-task", bundle(scratch / "tiny", "name", "argument"))
    for number, line in enumerate(ARGUMENTS):
        keep("arguments", str(number), line.encode())
