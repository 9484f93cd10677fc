"""What the ELF reader, the truth and the judge may depend on."""
import pytest

from support.harness import BUILD, ROOT, binutil

GROUND = {"lib/base", "lib/log", "lib/isa", "lib/elf"}
MAY_CALL = {"lib/elf": GROUND,
            "lib/truth": GROUND | {"lib/truth"},
            "lib/judge": GROUND | {"lib/truth", "lib/judge", "lib/fwalk"}}
# All of them take the types of a snapshot from this header.
TYPES = "lib/fwalk/fwalk.h"


def folder(path):
    parts = str(path).split("/")
    return "/".join(parts[:2] if parts[0] == "lib" else parts[:1])


def symbols(arch, *arguments):
    return binutil(arch, "nm", "--format=just-symbols", *arguments).split()


def objects(arch, place):
    """The firmware's object files from a folder, by their sources' paths."""
    paths = (source.relative_to(ROOT) for source in
             (ROOT / place).rglob("*.[cS]"))
    found = {path: BUILD / arch / "firmware" / f"{path}.o" for path in paths}
    return {path: file for path, file in found.items() if file.exists()}


def strays(arch, place, allowed):
    """The headers and symbols that `place` takes from outside `allowed`."""
    others = [file for other in allowed for file in (
        [BUILD / arch / "libfwalk.a"] if other == "lib/fwalk"
        else objects(arch, other).values())]
    offered = set(others and symbols(arch, "--defined-only", "-g", *others))
    files = objects(arch, place).values()
    assert files
    found = set(symbols(arch, "--undefined-only", *files)) - offered
    for file in files:
        headers = [word for word in file.with_suffix(".d").read_text().split()
                   if word.endswith(".h") and word != TYPES]
        found.update(header for header in headers
                     if folder(header) not in allowed - {"lib/fwalk"})
    return found


@pytest.mark.parametrize("place", MAY_CALL)
def test_it_needs_no_machine_and_no_task(arch, place):
    assert strays(arch, place, MAY_CALL[place]) == set()


def test_the_check_sees_headers_and_calls(arch):
    found = strays(arch, "lib/harness", MAY_CALL["lib/truth"])
    assert {"arch/mmu.h", "lib/task/task.h", "task_advance_after",
            "fwalk_exact"} <= found


def test_explain_uses_only_the_public_headers_of_libfwalk(arch):
    assert {name for name in strays(arch, "lib/explain", set())
            if name.startswith("lib/fwalk/")} == {"lib/fwalk/fwalk_effect.h"}
