"""explain's reasons, against each walker's reads and the true slots."""
import pytest

from support.harness import BUILD, DEMO, one_run, walkers
from support.lessons import LESSONS
from support.reason_oracle import check_reasons

OLDEST = {"riscv64": "linux-2019", "s390x": "linux-2023"}

# So many steps make about 90 MB of JSON.
PART = 3000


def steps_of(elf, *options):
    return one_run("explain", elf, "--from", *options)["range"]


@pytest.mark.parametrize("level", [
    "-O1", pytest.param("-O0", marks=pytest.mark.full)])
def test_in_a_recursion(arch, build, level):
    steps = steps_of(build(arch, "explain/recursive.c", level), 0)
    assert check_reasons(arch, steps) > len(steps) / 2


def test_the_word_that_was_dropped_gets_the_blame(build):
    """ra and three words hold the same address here."""
    step = one_run("explain", build("riscv64", "explain/recursive.c", "-O1"),
                   "--at", "factorial", "--hit", 5)
    linux, frame = (walkers(step)[name] for name in ("linux-2024", "frame"))
    assert len(set(step["truth"][1:5])) == 1
    assert linux["why"] == (
        "It skips factorial #2: factorial #0 has no frame here, so s0 is its "
        "caller's, and it read the right address, at "
        f"{linux['reads'][2]['address']}, but listed ra in its place.")
    assert linux["chain_frames"][:4] == [0, 1, 3, 4]
    assert frame["why"].endswith("the right address is only in ra.")
    assert frame["chain_frames"][:4] == [0, 2, 3, 4]


def test_the_check_notices_another_word(build):
    step = one_run("explain", build("riscv64", "explain/recursive.c", "-O1"),
                   "--at", "factorial", "--hit", 5, "--walker", "linux-2024")
    [walk] = step["walkers"]
    dropped, equal = (walk["reads"][at] for at in (2, 5))
    assert dropped["value"] == equal["value"]
    walk["why"] = walk["why"].replace(dropped["address"], equal["address"])
    with pytest.raises(AssertionError):
        check_reasons("riscv64", [step])


def test_a_copy_of_the_registers_leaves_two_suspects(build, source):
    walker = source("""
        #include <fwalk.h>
        enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
                const struct fwalk_regs *regs, struct fwalk_chain *chain)
        {
            uint64_t fp, ra, word;

            __asm__("ld %0, 64(%2); ld %1, 8(%2)"
                    : "=&r"(fp), "=r"(ra) : "r"(regs->reg));
            chain->count = 0;
            fwalk_chain_add(chain, regs->pc);
            for (; fwalk_read(&target->memory, fp - 8, &word) &&
                   fwalk_read(&target->memory, fp - 16, &fp); ra = 0)
                fwalk_chain_add(chain, ra ?: word);
            return FWALK_STOP_UNSTATED;
        }""", "mine.c")
    step = one_run("explain", build("riscv64", "explain/recursive.c", "-O1"),
                   "--at", "factorial", "--hit", 5, "--walker", walker)
    walk = walkers(step)["mine"]
    assert f": ra and the word at {walk['reads'][0]['address']} " in walk["why"]


def test_a_backchain_is_not_called_a_return_address(build):
    """The word at r15 and the one 112 bytes above it are both 0."""
    step = next(step for step in steps_of(
        build("s390x", LESSONS / "backchain.c", "-O0"), 0)
        if step["place"].startswith("same+")
        and step["instruction"] == "stg %r1,0(%r15)")
    word = hex(int(step["frames"][0]["low"], 16) + 112)
    assert ("the save area of same is for its callees, and it took the word at "
            f"{word} " in walkers(step)["linux-2023"]["why"])


def test_a_wrong_table_is_not_blamed_on_links(arch, build, source):
    code = {"riscv64": r"addi sp,sp,-16; .cfi_adjust_cfa_offset 32;"
                       "sd ra,8(sp); .cfi_offset ra,-8;"
                       "ld ra,8(sp); addi sp,sp,16; ret",
            "s390x": r"stg %r14,112(%r15); .cfi_offset 14,-56; aghi %r15,-160;"
                     "nopr; aghi %r15,160; br %r14"}[arch]
    elf = build(arch, source(f"""
        __asm__(".globl odd; .type odd,@function; odd: .cfi_startproc; {code};"
                ".cfi_endproc; .size odd,.-odd");
        void odd(void);
        int main(void) {{ odd(); return 0; }}"""), "-O0")
    assert check_reasons(arch, steps_of(elf, 0, "--walker", "cfi")) >= 3


@pytest.mark.full
def test_into_the_loader(arch, build):
    """s390x's lazy binding saves r14 at offset 96, not 112."""
    elf = build(arch, "explain/classes.cc", "-O1")
    main = one_run("explain", elf, "--at", "main")["step"]
    steps = steps_of(elf, main, "--to", main + 60)
    assert check_reasons(arch, steps) > 60
    assert steps[-1]["module"].startswith("ld")


def check_part(arch, elf, end, count):
    return check_reasons(arch, steps_of(
        elf, max(0, end - count), "--to", end - 1,
        "--walker", f"{OLDEST[arch]},linux-2024,frame,exact,cfi"))


@pytest.mark.full
def test_the_end_of_the_suite(arch):
    """It has the context switches, the signals and the millicode."""
    elf = BUILD / arch / "suite.elf"
    assert check_part(arch, elf, one_run("run", elf)["steps"], 1500) > 1500


@pytest.mark.full
@pytest.mark.long
@pytest.mark.parametrize("program", ["suite", "demo"])
def test_every_reason(arch, build, program):
    elf = build(arch, DEMO) if program == "demo" else BUILD / arch / "suite.elf"
    count = one_run("run", elf)["steps"]
    reasons = sum(check_part(arch, elf, end, PART)
                  for end in range(count, 0, -PART))
    print(f"{program}, {arch}: {reasons} reasons in {count} steps")
    assert reasons > count / 2
