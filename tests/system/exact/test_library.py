"""libfwalk.a as a firmware author gets it."""
import re
import shutil

import pytest

from support.harness import BUILD, ROOT, Symbols, binutil, execute


def link(arch, directory, *arguments):
    """Links the archive's members into one object, and gives its sizes."""
    output = directory / "library.o"
    binutil(arch, "ld", "-r", *arguments, "-o", output)
    sections = re.findall(r"^(\.\S+) +(\d+)",
                          binutil(arch, "size", "-A", output), re.MULTILINE)

    def size(pattern):
        return sum(int(count) for name, count in sections
                   if re.match(pattern, name))

    return output, size


@pytest.mark.parametrize("archive", ["libfwalk.a", "task/libfwalk.a"])
def test_library_stands_alone(arch, archive, tmp_path):
    output, size = link(arch, tmp_path, "--whole-archive",
                        BUILD / arch / archive)
    assert binutil(arch, "nm", "--undefined-only", output) == ""
    assert size(r"\.text") > 0
    assert size(r"\.[st]?(data|bss)") == 0
    exported = binutil(arch, "nm", "--extern-only", "-j", output).split()
    assert [name for name in exported if not name.startswith("fwalk_")] == []


def test_walk_path_fits_in_4_kb(arch, tmp_path):
    _, size = link(arch, tmp_path, "--gc-sections", "-u", "fwalk_exact",
                   BUILD / arch / "libfwalk.a")
    assert 0 < size(r"\.text|\.s?rodata") <= 4096


def test_embedding_example(arch, tmp_path):
    example = tmp_path / "embed"
    shutil.copytree(ROOT / "docs" / "embed", example)
    shutil.copy(ROOT / "lib" / "fwalk" / "fwalk.h", example)
    shutil.copy(BUILD / arch / "libfwalk.a", example)
    done = execute("make", "-s", "--no-print-directory", "-B", "-C", example,
                   f"ARCH={arch}", "run")
    *chain, stop = done.stdout.split()

    elf = example / f"{arch}.elf"
    assert Symbols(arch, elf).names(chain) == [
        "board_wait", "descend", "descend", "descend", "main", "_start"]
    assert stop == "end"

    # Each return address follows the one call of the function before it.
    listing = binutil(arch, "objdump", "-dz", "--no-show-raw-insn", elf)
    calls = re.findall(r"\t(?:jal|brasl)\t.*<(\w+)>\n +(\w+):", listing)
    returns = {int(address, 16): callee for callee, address in calls}
    assert [returns[int(entry, 16)] for entry in chain[1:]] == [
        "board_wait", "descend", "descend", "descend", "main"]
