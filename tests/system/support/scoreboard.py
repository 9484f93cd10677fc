"""Measures the tables of docs/scoreboard.md, and the README's headline."""
import json
import re

from support.harness import (ARCHES, BUILD, ROOT, binutil, execute, one_run,
                             walkers)

PAGE, README = ROOT / "docs/scoreboard.md", ROOT / "README.md"
BLOCK = re.compile(r"(<!-- make scoreboard -->\n).*?(<!-- end -->)", re.S)

LUA = 'print(("a"):rep(3), pcall(error), #table.pack(1, 2))'
SQL = """
    create table t as with recursive c(n) as
        (select 1 union all select n + 1 from c where n < 1000)
        select n, printf('%x', n * 7919 % 65521) as word from c;
    create index i on t(word);
    select count(*), sum(n) from t where word like '%a%'"""

# A column's program, its arguments, and which of its steps are judged.
COLUMNS = {
    "Suite": (None, [], ["--visits", 2]),
    "Lua": ("lua5.4", ["-e", LUA], ["--visits", 1]),
    "SQLite": ("sqlite3", [":memory:", SQL], ["--period", 5003]),
}
HEADLINE = "Lua"

OLDER_LINUX = {"riscv64": "linux-2019", "s390x": "linux-2023"}
WALKERS = ["linux-2024", "frame", "libgcc", "libdw", "gdb", "cfi", "exact"]
LIBUNWIND = "unw_backtrace"
NEVER_CLAIMS = ("linux-", LIBUNWIND)


def measure(arch, column, chosen=None):
    """The run of `verify` for one column."""
    program, arguments, steps = COLUMNS[column]
    root = BUILD / "distro" / arch
    task = ["--arch", arch] if not program else [
        "--sysroot", root, "--preload", "libunwind.so.8", "--walker-function",
        LIBUNWIND, root / "usr/bin" / program, "--", *arguments]
    run = one_run("verify", *steps, "--walker-timeout", 120, "--walker",
                  ",".join(chosen or [OLDER_LINUX[arch], *WALKERS]), *task,
                  timeout=3600)
    assert run["result"] == "exited" and run["status"] == 0
    assert not any("retired" in walker for walker in run["walkers"])
    return run


def measure_all(folder):
    """Each ISA's runs by column. They are also kept in the folder."""
    folder.mkdir(exist_ok=True)
    board = {arch: {} for arch in ARCHES}
    for arch, runs in board.items():
        for column in COLUMNS:
            runs[column] = measure(arch, column)
            (folder / f"{arch}-{column.lower()}.json").write_text(
                json.dumps({"format": 1, "runs": [runs[column]]}))
    return board


def judged(run):
    return run["steps"] - run["unjudged"]


def score(name, run):
    """Rounded down, so that 100% means every step."""
    if name not in walkers(run):
        return ""
    exact, steps = walkers(run)[name]["exact"], judged(run)
    return "100%" if exact == steps else f"{1000 * exact // steps / 10}%"


def total(name, runs, count):
    counts = [count(walkers(run)[name]) for run in runs if name in walkers(run)]
    return f"{sum(counts):,}"


def markdown(headings, rows):
    return "".join("| " + " | ".join(row) + " |\n"
                   for row in [headings, ["---"] * len(headings), *rows])


def isa_table(arch, runs):
    names = [OLDER_LINUX[arch], *WALKERS]
    names.insert(names.index("libgcc") + 1, LIBUNWIND)
    rows = [["Steps judged", *(f"{judged(run):,}" for run in runs.values()),
             "", "", ""]]
    for name in names:
        rows.append([
            f"`{name}`", *(score(name, run) for run in runs.values()),
            "" if name.startswith(NEVER_CLAIMS) else
            total(name, runs.values(), lambda one: one["silent"]),
            total(name, runs.values(), lambda one: one["crashed"]),
            f"{sum(beats_exact(name, run) for run in runs.values()):,}"])
    return markdown([arch, *runs, "Silent", "Crashed", "Beats `exact`"], rows)


def beats_exact(name, run):
    return walkers(run)["exact"].get("right", {}).get(name, 0)


def versions(board):
    found = walkers(board["riscv64"]["Suite"])
    gcc = binutil("riscv64", "gcc", "-dumpfullversion").strip()
    qemu = execute("qemu-system-riscv64", "--version").stdout.split()[3]
    return (f"Measured with the libgcc of GCC {gcc}, "
            f"{found['libdw']['version']}, {found['gdb']['version']} and "
            f"QEMU {qemu}.\n")


def tables(board):
    return "\n".join([*(isa_table(*item) for item in board.items()),
                      versions(board)])


def headline(board):
    names = ["linux-2024", "libgcc", LIBUNWIND, "libdw", "gdb", "exact"]
    return markdown(
        ["Right on", "Linux 6.12", "libgcc", "libunwind", "elfutils", "gdb",
         "`exact`"],
        [[arch, *(score(name, runs[HEADLINE]) for name in names)]
         for arch, runs in board.items()])


def with_block(page, block):
    """The page's text, with this between its two marks."""
    text, count = BLOCK.subn(lambda found: found[1] + block + found[2],
                             page.read_text())
    assert count == 1
    return text


if __name__ == "__main__":
    measured = measure_all(BUILD / "scoreboard")
    PAGE.write_text(with_block(PAGE, tables(measured)))
    README.write_text(with_block(README, headline(measured)))
    print(tables(measured))
