"""verify --linux DIR, on Debian's Linux source and on trees made here."""
import json
import os
import shutil
import tempfile

import pytest

from support.harness import (BUILD, execute, framewalk, json_lines, one_run,
                             walkers)
from support.own_walkers import RECURSION, hints, run_hint

NAMES = {"riscv64": "riscv", "s390x": "s390"}


def unpacked(package):
    """The two ISAs' part of the source. Unpacking is slow, so it is kept."""
    tarball = f"/usr/src/{package}.tar.xz"
    tree = BUILD / f"{package}-{os.stat(tarball).st_mtime_ns}"
    if not tree.exists():
        with tempfile.TemporaryDirectory(dir=BUILD) as draft:
            execute("tar", "-xf", tarball, "-C", draft, "--occurrence", *[
                f"{package}/arch/{name}/{part}" for name in NAMES.values()
                for part in ("include", "kernel")])
            try:
                os.rename(f"{draft}/{package}", tree)
            except OSError:
                assert tree.exists()  # another process was quicker
    return tree


@pytest.fixture(scope="module")
def linux():
    return unpacked("linux-source-6.12")


def walker_file(tree, arch):
    return tree / "arch" / NAMES[arch] / "kernel" / "stacktrace.c"


def patched(linux, arch, tree, *changes):
    """A copy of the walker's file and the headers, with (old, new) changes."""
    text = walker_file(linux, arch).read_text()
    for old, new in changes:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    walker_file(tree, arch).parent.mkdir(parents=True)
    walker_file(tree, arch).write_text(text)
    include = f"arch/{NAMES[arch]}/include"
    shutil.copytree(linux / include, tree / include)
    return tree


def listing(tree):
    return {path: path.stat().st_mtime_ns for path in tree.rglob("*")}


@pytest.mark.full
def test_debians_walker_is_ours_at_every_step_of_the_suite(arch, linux,
                                                           tmp_path):
    before = listing(linux)
    run = one_run("verify", "--arch", arch, "--linux", linux, "--walker",
                  "linux-2024,linux-tree", "--steps", tmp_path / "steps")
    assert walkers(run)["linux-tree"]["origin"] == \
        str(walker_file(linux, arch).resolve())
    assert listing(linux) == before
    compared = 0
    for step in json_lines(tmp_path / "steps"):
        for key in ("chains", "stops") if "position" in step else ():
            assert step[key]["linux-tree"] == step[key]["linux-2024"], step
        compared += "position" in step
    assert compared == run["steps"] - run["unjudged"] > 20000
    assert walkers(run)["linux-tree"]["crashed_unjudged"] == 0


def compare_entry(elf, tree, entry, ours, folder):
    """The entry point gives the chain of our walker at every step."""
    framewalk("verify", elf, "--linux", tree, "--linux-entry", entry,
              "--walker", ours, "--steps", folder / "steps")
    chains = [step["chains"] for step in json_lines(folder / "steps")
              if "position" in step]
    assert max(len(chain[ours]) for chain in chains) > 4
    for chain in chains:
        assert chain["linux-tree"] == chain[ours]


@pytest.mark.full
def test_perfs_entry_point(arch, linux, build, tmp_path):
    compare_entry(build(arch, RECURSION), linux, "perf_callchain_user",
                  "linux-2024", tmp_path)


@pytest.mark.full
def test_linux_6_1_has_only_perfs_and_only_for_riscv64(build, tmp_path):
    old, elf = unpacked("linux-source-6.1"), build("riscv64", RECURSION)
    compare_entry(elf, old, "perf_callchain_user", "linux-2019", tmp_path)
    assert "try --linux-entry perf_callchain_user" in framewalk(
        "verify", elf, "--linux", old, status=2).stderr
    assert "too old for s390x" in framewalk(
        "verify", build("s390x", RECURSION), "--linux", old, "--linux-entry",
        "perf_callchain_user", status=2).stderr


ONE_LINE = {"riscv64": ("!(fp & 0x7))", "!(fp & 0x1f))"),
            "s390x": ("if (sp & 0x7)", "if (sp & 0xf)")}


@pytest.mark.full
def test_a_baseline_catches_a_one_line_change(arch, linux, tmp_path):
    arguments = ["verify", "--arch", arch, "--walker", "linux-2024"]
    saved = tmp_path / "saved.json"
    saved.write_text(framewalk(*arguments, "--linux", linux, "--json").stdout)
    tree = patched(linux, arch, tmp_path / "a copy", ONE_LINE[arch])
    done = framewalk(*arguments, "--linux", tree, "--baseline", saved,
                     status=1)
    worse = done.stdout.split("sites worse than in the baseline:")[1]
    assert "linux-tree at " in worse and "linux-2024 at " not in worse
    assert "Walker linux-tree: truncated" in run_hint(hints(worse)[0]).stdout


# Each patch adds a helper that uses more of the kernel, and rejects the first
# pc unless all that it finds is true. The rest of the file gains kernel-only
# code, as in newer trees, which no shim could foresee.
HELPER = """
    #include <linux/bitfield.h>
    #include <linux/mm.h>
    #include <linux/not_in_6_12.h>
    #include <asm/%s>
    #include <asm/vdso.h>
    #include "helper.h"

    DEFINE_PER_CPU(struct unheard_of, orc_state);
    int __noclone __printf(1, 2) kernel_only(struct unwind_orc *state)
    {
        return task_pt_regs(state->task)->stackframe.type == FRAME_META;
    }
    NOKPROBE_SYMBOL(kernel_only);

    enum sanity { SANE = 1 };
    struct __packed probe { u16 parcel; unsigned long word; };
    static const unsigned int shifts[] = { [SANE] = 3 };

    static u16 (big)(const void *at) { return be16_to_cpu(*(u16 *)at); }

    static __always_inline bool sane(const struct pt_regs *regs)
    {
        unsigned long pc = instruction_pointer((struct pt_regs *)regs);
        unsigned long sp = %s;
        struct vm_area_struct *vma = vma_lookup(current->mm, sp);
        struct probe probe;

        guard(pagefault)();
        if (!IS_ENABLED(CONFIG_MMU) || IS_ENABLED(CONFIG_COMPAT))
            return false;
        pr_debug("at %%lx\\n", pc);
        return !get_user(probe.parcel, (const u16 __user *)pc) &&
            !copy_from_user_nofault(&probe.word, (void __user *)sp, 8) &&
            get_user(probe.word, (unsigned long __user *)8) == -EFAULT &&
            !WARN_ON_ONCE(!IS_ALIGNED(sp, BIT(shifts[SANE]))) &&
            vma && (vma->vm_flags & VM_GROWSDOWN) && from_header() &&
            pc >= current->mm->start_code && pc < current->mm->end_code &&
            big(&(u16){ cpu_to_le16(0x1234) }) == 0x3412 &&
            big("\\1\\2") == 0x102 &&
            !access_ok((void __user *)TASK_SIZE, 1) && %s;
    }
    """
USES = {"riscv64": ("insn.h", "regs->sp", "!riscv_insn_is_jalr(0x13)"),
        "s390x": ("dis.h", "regs->gprs[15]", "insn_length(0xe3) == 6")}
ENTRY = "void arch_stack_walk_user(stack_trace_consume_fn"
START = {"riscv64": "\tfp = regs->s0;\n",
         "s390x": "\tarch_stack_walk_user_common(consume_entry, cookie, NULL"}


@pytest.mark.full
def test_ordinary_patches_compile_and_run(arch, linux, build, tmp_path):
    tree = patched(linux, arch, tmp_path,
                   (ENTRY, HELPER % USES[arch] + "\n" + ENTRY),
                   (START[arch], "if (!sane(regs)) return;\n" + START[arch]))
    walker_file(tree, arch).with_name("helper.h").write_text(
        "static inline bool from_header(void) { return true; }\n")
    done = framewalk("verify", build(arch, RECURSION), "--linux", tree,
                     "--walker", "linux-2024", "--max-stack", 4, "--json")
    ours, theirs = json.loads(done.stdout)["runs"][0]["walkers"]
    assert theirs.pop("origin").endswith("stacktrace.c")
    assert dict(theirs, name="linux-2024") == ours
    assert ours["stops"]["full"] and not done.stderr


# At a trampoline, each reports the pc that the signal's frame holds.
IN_SIGNAL_FRAME = {"riscv64": """
    struct { struct siginfo info; struct ucontext uc; } *frame =
        (void *)regs->sp;
    unsigned long pc, *slot = &frame->uc.uc_mcontext.sc_regs.pc;
    void *trampoline = VDSO_SYMBOL(current->mm->context.vdso, rt_sigreturn);
    """, "s390x": """
    struct { u8 callee[160]; u16 svc; struct siginfo info; struct ucontext uc;
        } *frame = (void *)regs->gprs[15];
    struct { u8 callee[160]; struct sigcontext sc; _sigregs sregs;
        } *plain = (void *)regs->gprs[15];
    unsigned long pc, *slot = &frame->uc.uc_mcontext.regs.psw.addr;
    void *trampoline = (void *)VDSO64_SYMBOL(current, rt_sigreturn);

    if (regs->psw.addr == VDSO64_SYMBOL(current, sigreturn)) {
        slot = &plain->sregs.regs.psw.addr;
        trampoline = (void *)regs->psw.addr;
    }
    """}
AT_TRAMPOLINE = """
    if (instruction_pointer((struct pt_regs *)regs) == (long)trampoline) {
        consume_entry(cookie, (unsigned long)trampoline);
        scoped_guard(pagefault) {
            scoped_user_read_access(slot, failed)
                unsafe_get_user(pc, slot, failed);
            break;
        }
        consume_entry(cookie, pc);
    failed:
        return;
    }
    """


@pytest.mark.full
def test_a_patch_can_read_a_signal_frame(arch, linux, source, tmp_path):
    tree = patched(linux, arch, tmp_path,
                   (ENTRY, "#include <asm/ucontext.h>\n" + ENTRY),
                   (START[arch],
                    IN_SIGNAL_FRAME[arch] + AT_TRAMPOLINE + START[arch]))
    task = source("""
        #include <signal.h>
        static void on(int n) {}
        int main(void)
        {
            signal(SIGINT, on);
            sigaction(SIGHUP, &(struct sigaction){ { on }, 0, SA_SIGINFO }, 0);
            return raise(SIGINT) + raise(SIGHUP);
        }""")
    framewalk("verify", "--arch", arch, task, "--linux", tree, "--walker",
              "linux-2024", "--steps", tmp_path / "steps")
    steps = [step for step in json_lines(tmp_path / "steps")
             if "position" in step
             and step["chains"]["linux-tree"] != step["chains"]["linux-2024"]]
    assert len(steps) == 2
    for step in steps:
        assert step["chains"]["linux-tree"] == step["truth"][:2]


@pytest.fixture
def tree(tmp_path):
    """tree(text) makes a tree whose one file has that text."""
    def make(text, name="stacktrace.c"):
        file = walker_file(tmp_path, "s390x").with_name(name)
        file.parent.mkdir(parents=True)
        file.write_text(text)
        return tmp_path

    return make


BACKCHAIN = """#include <linux/uaccess.h>
#include <linux/unwind_deferred.h>
#include <asm/stacktrace.h>
static int (*const unused)(void) = undeclared;

void
arch_stack_walk_user(stack_trace_consume_fn take, void *cookie,
                     const struct pt_regs *regs)
{
    struct stack_frame_user __user *frame = (void __user *)regs->gprs[15];
    unsigned long address = regs->psw.addr, link;

    while (take(cookie, address) && !__get_user(link, &frame->back_chain)) {
        frame = (void __user *)link;
        if (__get_user(address, &frame->gprs[8]))
            break;
    }
}
"""


def test_no_output_replaces_a_file_of_the_tree(build, tree):
    path = tree(BACKCHAIN)
    file = walker_file(path, "s390x")
    for command in (["verify", "--steps"], ["explain", "--html"]):
        done = framewalk(*command, file, build("s390x", RECURSION),
                         "--linux", path, status=2)
        assert "it is also an input" in done.stderr
        assert file.read_text() == BACKCHAIN


def test_a_walker_in_another_file(build, tree):
    framewalk("verify", build("s390x", RECURSION), "--require",
              "linux-tree:body", "--linux", tree(BACKCHAIN, "unwind_user.c"))


PERF = """
void perf_callchain_user(struct perf_callchain_entry_ctx *entry,
                         struct pt_regs *regs)
{
    arch_stack_walk_user(store, entry, regs)%s
}
"""
STORE = """#include <linux/perf_event.h>
long outside(long);
bool store(void *entry, unsigned long address)
{
    return !perf_callchain_store(entry, outside(address));
}
"""


def test_perfs_entry_point_with_more_sources(build, tmp_path):
    file = walker_file(tmp_path / "linux", "s390x")
    file.parent.mkdir(parents=True)
    file.write_text(BACKCHAIN + "bool store(void *, unsigned long);\n")
    file.with_name("store.c").write_text(STORE)
    (tmp_path / "outside.c").write_text("long outside(long a) { return a; }")
    arguments = ["verify", build("s390x", RECURSION), "--require",
                 "linux-tree:body", "--linux", tmp_path / "linux",
                 "--linux-entry", "perf_callchain_user",
                 "--walker-source", file.with_name("store.c"),
                 "--walker-source", tmp_path / "outside.c"]
    file.with_name("perf_event.c").write_text(PERF % ";")
    framewalk(*arguments)
    file.with_name("perf_event.c").write_text(PERF % "")
    assert "perf_event.c:5:" in framewalk(*arguments, status=2).stderr


@pytest.mark.parametrize("register, status", [(15, 0), (14, 1)])
def test_the_trees_own_accessors_count(build, tree, register, status):
    top = tree(BACKCHAIN.replace(
        "regs->gprs[15]", "(user_mode(regs) * user_stack_pointer(regs))"))
    header = top / "arch/s390/include/asm/ptrace.h"
    header.parent.mkdir(parents=True)
    header.write_text(f"""
        static __always_inline bool user_mode(const struct pt_regs *regs)
        {{ return psw_bits(regs->psw).pstate; }}
        static __always_inline unsigned long
        user_stack_pointer(const struct pt_regs *regs)
        {{ return regs->gprs[{register}]; }}
        """)
    framewalk("verify", build("s390x", RECURSION), "--require",
              "linux-tree:body", "--linux", top, status=status)


@pytest.mark.parametrize("text, words", [
    ("void arch_stack_walk(void)\n{\n}\n", "too old for s390x"),
    ("void f(void)\n{\n\tarch_stack_walk_user(0, 0, 0);\n}\n", "too old"),
    (BACKCHAIN.replace("psw.addr", "nothing"), "stacktrace.c:11:"),
    (BACKCHAIN.replace("    }\n", ""), ".c:9: nothing closes this '{'"),
    (BACKCHAIN.replace("[8]))", "[8])"), "stacktrace.c:15: nothing closes"),
    (BACKCHAIN.replace("if (__get", "if __get"), ".c:15: nothing opens"),
    (BACKCHAIN.replace("break", "unknown_helper()"), "unknown_helper")])
def test_a_tree_of_no_use_is_refused(build, tree, text, words):
    done = framewalk("verify", build("s390x", RECURSION), "--linux",
                     tree(text), status=2)
    assert words in done.stderr


def test_what_is_no_tree_is_refused(tmp_path):
    for path in tmp_path, tmp_path / "absent", RECURSION:
        done = framewalk("verify", "--linux", path, status=2)
        assert "is not a Linux source tree" in done.stderr
