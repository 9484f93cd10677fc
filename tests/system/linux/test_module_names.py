"""Names in dynamic programs: stubs, stripped files and debug files."""
import re
import shutil

import pytest

from support.glibc import (build_dynamic, build_library, on_isa, opening,
                           sysroot)
from support.harness import Symbols, binutil, execute, framewalk, one_run

full = pytest.mark.full
on_one = on_isa("s390x")


def chain_at(place, *arguments):
    """The truth's names and modules, and the whole step."""
    step = one_run("explain", "--walker", "frame", "--at", place, *arguments)
    return [(frame["function"], frame["module"])
            for frame in step["frames"]], step


def functions(*arguments):
    """What `record` calls the functions that it finds, with their modules."""
    return {(each["name"], each["module"]) for each in one_run(
        "record", "--walker", "frame", "--period", 7, *arguments)["functions"]}


def test_a_fault_in_a_library(arch, source):
    task = source("#include <stdio.h>\n"
                  "int main(void) { return fclose((FILE *)8) + 1; }")
    arguments = ["--arch", arch, "--libc", "glibc", task]
    fault = one_run("run", *arguments, status=3)["fault"]
    assert fault["module"] == "libc.so.6"
    assert fault["function"] == "fclose"
    listing = binutil(arch, "objdump", "-d", "--no-show-raw-insn",
                      f"--start-address={fault['module_offset']}",
                      f"--stop-address={int(fault['module_offset'], 16) + 6}",
                      sysroot(arch) / "lib" / "libc.so.6")
    assert fault["instruction"].split() == re.search(
        r":\t(.*)", listing)[1].split()
    assert re.search(r"#0 +0x\w+ fclose\+0x\w+ in libc.so.6\n"
                     r" +#1 +0x\w+ main\+0x\w+ at .*task.c:2\n"
                     r" +#2 +0x\w+ libc.so.6\+0x\w+\n",
                     framewalk("run", *arguments, status=3).stderr)


@pytest.mark.parametrize("flags", [
    (), pytest.param(("-no-pie", "-s"), marks=full),
    pytest.param(("-fuse-ld=lld", "-B/usr/lib/llvm-19/bin"), marks=full)])
def test_stubs_have_objdumps_names(arch, dynamic, tmp_path, flags):
    """The copies for perf hold every name that we give."""
    elf = dynamic(arch, "hello.c", *flags)
    run = one_run("record", "--walker", "frame", "-o", tmp_path / "data", elf)
    copies = {"libc.so.6" if name.endswith("/libc.so.6") else name[:6]:
              tmp_path / name for name in run["elf_files"]}
    for original, copy in ((elf, copies["hello-"]), (
            sysroot(arch) / "lib" / "libc.so.6", copies["libc.so.6"])):
        stubs = re.findall(r"^(\w+) <(\w+@plt)>:", binutil(
            arch, "objdump", "-d", "-j", ".plt", original), re.M)
        ours = Symbols(arch, copy)
        assert len(stubs) > 2
        assert [ours.name(address) for address, _ in stubs] == [
            name for _, name in stubs]


@full
def test_a_stub_can_be_judged_and_explained(dynamic):
    elf = dynamic("riscv64", "hello.c")
    run = one_run("verify", "--walker", "exact", "--only", "printf@plt", elf)
    assert list(run["function_steps"]) == ["printf@plt"]
    names, _ = chain_at("printf@plt", elf)
    assert names[:2] == [("printf@plt", "hello"), ("main", "hello")]


def test_a_stripped_librarys_functions_are_told_apart(arch, dynamic, tmp_path):
    library = build_library(arch, "plugin.c", tmp_path / "small.so",
                            "-DFRAME=16", "-fasynchronous-unwind-tables")
    start = Symbols(arch, library).range("inner").start
    binutil(arch, "strip", library)
    found = functions(dynamic(arch, "opener.c"), *opening(tmp_path, "small"))
    assert {(f"[small.so+{start:#x}]", "small.so"),
            ("plugin_run", "small.so")} <= found


@full
@on_one
def test_a_file_without_section_headers(arch, dynamic, plugins, tmp_path):
    data = bytearray((plugins / "small.so").read_bytes())
    data[40:48], data[60:64] = bytes(8), bytes(4)
    (tmp_path / "small.so").write_bytes(data)
    found = functions("-o", tmp_path / "data", dynamic(arch, "opener.c"),
                      *opening(tmp_path, "small"))
    assert any(name.startswith("[small.so") for name, _ in found)


@full
def test_cplusplus_names_are_readable(dynamic):
    elf = dynamic("riscv64", "throws.cc")
    run = one_run("record", "--walker", "frame", "--period", 31, elf)
    found = {each["name"].split(".")[0]: each["module"]
             for each in run["functions"]}
    assert found["descend"] == "throws"
    assert any(name.startswith("std::") and module.startswith("libstdc++.so.6")
               for name, module in found.items())
    assert not any(name.startswith("_Z") for name in found)


@pytest.fixture
def split(arch, tmp_path):
    """A sysroot with a stripped /lib/small.so, and its debug file."""
    def make(*flags, shared=None):
        root, debug = tmp_path / "root", tmp_path / "small.debug"
        (root / "lib").mkdir(parents=True)
        for pattern in "ld*.so.1", "libc.so.6":
            shutil.copy(next((sysroot(arch) / "lib").glob(pattern)),
                        root / "lib")
        library = build_library(arch, "plugin.c", root / "lib" / "small.so",
                                "-DFRAME=16", "-g", *flags)
        if shared:
            (root / shared).parent.mkdir(parents=True)
            execute("dwz", "-m", root / shared, "-M", f"/{shared}", library,
                    shutil.copy(library, tmp_path))
        binutil(arch, "objcopy", "--only-keep-debug",
                "--compress-debug-sections", library, debug)
        binutil(arch, "objcopy", "--strip-all", f"--add-gnu-debuglink={debug}",
                library)
        return root, debug

    return make


def put(file, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return file.rename(path)


def knows_inner(arch, dynamic, root):
    return ("inner", "small.so") in functions(
        "--sysroot", root, dynamic(arch, "opener.c"), "--", "small.so")


@full
def test_a_debug_file_by_build_id(arch, dynamic, split):
    root, debug = split("-Wl,--build-id=0x01234567")
    assert not knows_inner(arch, dynamic, root)
    put(debug, root / "usr/lib/debug/.build-id/01/234567.debug")
    assert knows_inner(arch, dynamic, root)


@full
@on_one
def test_a_debug_file_gives_lines_and_variables(arch, dynamic, split):
    """As in Debian's packages, dwz has moved the names to one more file."""
    root, debug = split(shared="usr/lib/debug/.dwz/shared.debug")
    put(debug, root / "lib" / debug.name)
    arguments = ["--sysroot", root, dynamic(arch, "opener.c"), "--", "small.so"]
    names, step = chain_at("plugin.c:8", *arguments)
    assert names[:3] == [("inner", "small.so"), ("plugin_run", "small.so"),
                         ("main", "opener")]
    assert "value = 1" in [each.get("meaning", "").split(": ")[-1]
                           for each in step["registers"]]
    run = one_run("verify", "--walker", "exact", "--only", "inner", *arguments)
    assert list(run["function_steps"]) == ["inner"]


@full
@on_one
def test_a_debug_file_by_link(arch, dynamic, split, tmp_path):
    root, debug = split("-Wl,--build-id=none")
    for folder in "lib", "lib/.debug", "usr/lib/debug/lib":
        debug = put(debug, root / folder / "small.debug")
        assert knows_inner(arch, dynamic, root)

    # A link leads where it would for the task: not out of the sysroot.
    outside = put(debug, tmp_path / "outside.debug")
    debug.symlink_to(outside)
    assert not knows_inner(arch, dynamic, root)
    inside = put(outside, root / outside.relative_to("/"))
    assert knows_inner(arch, dynamic, root)

    inside.write_bytes(inside.read_bytes() + b"another build")
    assert not knows_inner(arch, dynamic, root)


@full
def test_a_programs_own_debug_file(arch, tmp_path):
    elf = build_dynamic(arch, "hello.c", tmp_path / "hello", "-g")
    binutil(arch, "objcopy", "--only-keep-debug", elf, tmp_path / "hello.debug")
    binutil(arch, "objcopy", "--strip-all",
            f"--add-gnu-debuglink={tmp_path}/hello.debug", elf)
    assert ("main", "hello") in functions(elf)
