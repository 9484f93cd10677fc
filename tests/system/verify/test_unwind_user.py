"""--linux-entry unwind_user: the generic walker, and the tree's readers."""
import json
import shutil

import pytest

from support.harness import (BUILD, execute, framewalk, json_lines, one_run,
                             walkers)
from support.own_walkers import RECURSION
from support.sframe import loading, rows_program, sysroot
from support.unwind_tree import make_tree

READER, WALKER = "kernel/unwind/sframe.c", "kernel/unwind/user.c"
HOOKS, KCONFIG = "arch/s390/include/asm/unwind_user.h", "arch/s390/Kconfig"


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    """It has a frame of no fixed size, and keeps r14 in f2."""
    folder = tmp_path_factory.mktemp("unwind_user")
    return loading(rows_program(folder), folder / "loading")


def verify(elf, tree, *options, status=0):
    return framewalk("verify", elf, "--linux", tree, "--linux-entry",
                     "unwind_user", "--walker", "linux-tree", "--json",
                     *options, status=status)


def failures(done):
    run = json.loads(done.stdout)["runs"][0]
    assert run["steps"] - run["unjudged"] > 25
    return run["steps"] - run["unjudged"] - walkers(run)["linux-tree"]["exact"]


def test_the_trees_sframe_reader_is_what_is_judged(rows, tmp_path):
    done = verify(rows, make_tree(tmp_path / "sound"))
    assert failures(done) == 0 and not done.stderr
    # Only the rows that name a floating-point register go wrong.
    stale = make_tree(tmp_path / "stale", (HOOKS, "save_user_fpu_regs();", ""))
    assert 0 < failures(verify(rows, stale)) < 7


def test_a_file_with_no_segment_is_named(rows, tmp_path):
    done = verify(rows.with_name("rows"), make_tree(tmp_path))
    assert "the program has no PT_GNU_SFRAME" in done.stderr
    assert failures(done) > 20


@pytest.mark.full
@pytest.mark.parametrize("change, options, words", [
    ((READER, "version != 3", "version != 2"), [],
     "sframe_add_section refuses the section of the program, with EINVAL"),
    ((KCONFIG, "", None), [], "no HAVE_UNWIND_USER_ option is on"),
    ((READER, "", None),
     ["--walker-cflags", "-UCONFIG_HAVE_UNWIND_USER_SFRAME"], "no HAVE_")])
def test_a_walk_without_the_reader_says_so(rows, tmp_path, change, options,
                                           words):
    done = verify(rows, make_tree(tmp_path, change), *options)
    assert words in done.stderr and failures(done) > 20


@pytest.mark.parametrize("change, words", [
    ((READER, "", None), "nothing in kernel/unwind defines sframe_add"),
    ((WALKER, "", None), "nothing in kernel/unwind defines unwind_user"),
    ((HOOKS, "", None), "does not serve s390x"),
    (("include/linux/sframe.h", "", None), "linux/sframe.h: No such file"),
    ((READER, "row = at;", "row = at"), "sframe.c:74:"),
    ((READER, "rcu));", "rcu) +);"), "sframe.c:109:"),
    pytest.param((READER, "kzalloc(sizeof(*section), GFP_KERNEL_ACCOUNT)",
                  "(void *)-4096L"), "sframe.c:99", marks=pytest.mark.full),
    ((READER, "start)\n{", "start, int more)\n{"), "incompatible pointer")])
def test_a_fault_in_the_tree_is_named(rows, tmp_path, change, words):
    assert words in verify(rows, make_tree(tmp_path, change), status=2).stderr


PLUGIN = """
__attribute__((noinline)) int inner(volatile int *at) { return *at; }
int plugin(void) { volatile int room[%d] = { 1 }; return inner(room) - 1; }
"""
HOST = """#include <dlfcn.h>
int main(void)
{
    for (int i = 0; i < 2; i++) {
        void *library = dlopen(i ? "/lib/second.so" : "/lib/first.so", 1);

        if (((int (*)(void))dlsym(library, "plugin"))() || dlclose(library))
            return 1;
    }
}
"""


@pytest.mark.full
def test_sections_come_and_go_with_their_libraries(source, tmp_path):
    """The second library takes the addresses of the first."""
    root, built = sysroot(tmp_path), tmp_path / "built"
    for name, size in ("first.so", 2), ("second.so", 20):
        execute("s390x-linux-gnu-gcc", "-O2", "-shared", "-fPIC",
                source(PLUGIN % size), "-o", built)
        loading(built, root / "lib" / name)
    execute("s390x-linux-gnu-gcc", "-O2", source(HOST), "-o", built)
    done = verify(loading(built, tmp_path / "host"),
                  make_tree(tmp_path / "linux"), "--sysroot", root,
                  "--visits", 2)
    modules = json.loads(done.stdout)["runs"][0]["modules"]
    bias = {each["name"]: each["bias"] for each in modules}
    assert bias["first.so"] == bias["second.so"]
    assert failures(done) == 0 and "linux-tree:" not in done.stderr


EH_FRAME = """
int eh_frame_add_section(unsigned long start, unsigned long end,
                         unsigned long text, unsigned long text_end)
{
    u8 version;

    return get_user(version, (u8 __user *)start) || version != 1 ? -EINVAL :
        mtree_insert_range(&current->mm->eh_frame_mt, text, text_end - 1,
                           current, GFP_KERNEL);
}
int eh_frame_remove_section(unsigned long start) { return 0; }
"""


@pytest.mark.full
def test_a_reader_of_eh_frame_is_told_of_the_code(build, tmp_path):
    """This walker lists the pc only if the reader knows of it."""
    tree = make_tree(
        tmp_path, (KCONFIG, "SFRAME", "EH_FRAME"),
        ("kernel/unwind/eh_frame.c", "", EH_FRAME),
        (WALKER, "trace->nr < room;",
         "mtree_load(&current->mm->eh_frame_mt, walk.ip);"))
    done = verify(build("s390x", RECURSION), tree, "--steps", tmp_path / "s")
    chains = [step["chains"]["linux-tree"] == step["truth"][:1]
              for step in json_lines(tmp_path / "s") if "position" in step]
    assert chains and all(chains) and not done.stderr


# No release has hooks for either ISA. These follow the links of linux-2024.
LINKS = {"riscv64": ("riscv", """
#define ARCH_INIT_USER_FP_FRAME(size) \\
    .use_fp = true, .ra_off = -(size), .fp_off = -2 * (size),
"""), "s390x": ("s390", """
#define ARCH_INIT_USER_FP_FRAME(size) \\
    .use_fp = true, .cfa_off = size, .ra_off = 13 * (size), .fp_off = -(size),
static inline unsigned long frame_pointer(struct pt_regs *regs)
{
    unsigned long link;

    return get_user(link, (unsigned long __user *)regs->gprs[15]) ? 0 : link;
}
""")}


@pytest.mark.sid
def test_debians_generic_walker(arch, build, tmp_path):
    name, links = LINKS[arch]
    sid, tree = BUILD / "sid/linux", tmp_path / "linux"
    shutil.copytree(sid / "arch" / name, tree / "arch" / name, symlinks=True)
    for shared in "kernel", "include":
        (tree / shared).symlink_to(sid / shared)
    (tree / "arch" / name / "include/asm/unwind_user.h").write_text(
        "#define unwind_user_word_size(regs) 8" + links)
    (tree / "arch" / name / "Kconfig").write_text(
        "\tselect HAVE_UNWIND_USER_FP\n")
    run = one_run("verify", build(arch, RECURSION, "--cc", "clang"), "--linux",
                  tree, "--linux-entry", "unwind_user", "--walker",
                  "linux-tree")
    body = walkers(run)["linux-tree"]["positions"]["body"]
    # On riscv64, newlib's leaves have GCC's short records.
    assert body["exact"] > 50 and body["wrong"] < 10
    assert body["truncated"] == body["missing"] == body["extra"] == 0
