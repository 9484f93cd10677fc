"""Booting an image as a board would, with nothing but a console."""
import os
import re
import subprocess

from support.harness import ROOT

U_BOOT = "/usr/lib/u-boot/qemu-riscv64_smode/uboot.elf"

# No icount, no semihosting, and nothing but a console.
QEMU = {
    "riscv64": "qemu-system-riscv64 -nic none -display none -monitor none "
               "-serial stdio".split(),
    "s390x": "qemu-system-s390x -nodefaults -nic none -display none "
             "-no-reboot -chardev stdio,id=c -device sclpconsole,chardev=c"
             .split(),
}
USUAL = {"riscv64": ["-M", "virt"], "s390x": ["-M", "s390-ccw-virtio"]}
LAST_RECORD = r"fw \d+ end "
LAST_OF_TAP = r"Bail out!|# done: "


def console(command, last=LAST_RECORD, answers=(), **options):
    """What a machine prints, up to the line that matches `last`.

    Not every machine can turn itself off. Each of `answers` is a line to wait
    for, and what to type then.
    """
    answers, lines = list(answers), []
    with subprocess.Popen(["timeout", "-s", "KILL", "120", *map(str, command)],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True,
                          errors="replace", start_new_session=True,
                          **options) as emulator:
        try:
            for line in emulator.stdout:
                lines.append(line)
                if re.match(last, line):
                    break
                if answers and answers[0][0] in line:
                    emulator.stdin.write(answers.pop(0)[1])
                    emulator.stdin.flush()
        finally:
            os.killpg(emulator.pid, 9)
    return "".join(lines)


def hercules_files(folder, cpus=1):
    """Writes the manual's files, with which Hercules boots image.bin."""
    manual = (ROOT / "docs" / "boards.md").read_text()
    for name, text in re.findall(r"^cat >(\S+) <<EOF\n(.*?)^EOF", manual,
                                 re.M | re.S):
        (folder / name).write_text(text.replace("NUMCPU 1", f"NUMCPU {cpus}"))
