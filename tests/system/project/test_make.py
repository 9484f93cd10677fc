"""Installing packages, against a mock apt; and the count of tests."""
import shutil
import sys

import pytest

from support.harness import ROOT, execute

# The mocks keep their state in files. Installing a package makes its program.
MOCKS = {
    "id": 'echo "$USER_ID"',
    "sudo": 'echo sudo >>calls; exec "$@"',
    "apt-cache": 'if grep -qx "$2" lists; then echo "  Candidate: 1"; '
                 'else echo "  Candidate: (none)"; fi',
    "apt-get": """echo "$*" >>calls
        [ "$1" = update ] && exec cp archive lists
        cmp -s archive lists || exit 100
        shift 3
        for package; do
            grep -qx "$package" lists || exit 100
            cp bin/id "bin/${package%-*}"
        done""",
}
INSTALL = "install -y --no-install-recommends"


class Machine:
    def __init__(self, root):
        self.root = root
        self.bin = root / "bin"
        self.bin.mkdir()
        for name in ("sh", "env", "grep", "cp", "cmp"):
            (self.bin / name).symlink_to(shutil.which(name))
        for name, body in MOCKS.items():
            (self.bin / name).write_text(f"#!/bin/sh\n{body}\n")
            (self.bin / name).chmod(0o755)
        (root / "calls").touch()
        self.offer("tool-1 emulator-old")

    def offer(self, archive, lists=None):
        (self.root / "archive").write_text("\n".join(archive.split()))
        (self.root / "lists").write_text("\n".join(
            (archive if lists is None else lists).split()))

    def run(self, *command, status=0, **variables):
        return execute(*command, status=status, cwd=self.root, env={
            "PATH": str(self.bin), "USER_ID": "0", **variables})

    def install(self, *more, **options):
        return self.run("sh", ROOT / "tools" / "packages.sh", "install",
                        "sh=dash", "tool=tool-1",
                        "emulator=emulator-new|emulator-old", *more, **options)

    def calls(self):
        return (self.root / "calls").read_text().splitlines()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize("offered, chosen", [
    ("emulator-old", "emulator-old"),
    ("emulator-old emulator-new", "emulator-new")])
def test_installs_what_is_missing_once(machine, offered, chosen):
    machine.offer(f"tool-1 {offered}")
    assert f"\napt-get {INSTALL} tool-1 {chosen}\n" in machine.install().stdout
    assert machine.install().stdout == ""
    assert machine.calls() == [f"{INSTALL} tool-1 {chosen}"]


def test_a_file_is_found_by_wildcard_once_installed(machine):
    machine.offer("tool-1 emulator-old source4-1")
    assert "source4-1" in machine.install("bin/source*=source4-1").stdout


def test_empty_lists_are_updated_before_choosing(machine):
    machine.offer("tool-1 emulator-new", lists="")
    machine.install()
    assert machine.calls() == ["update", f"{INSTALL} tool-1 emulator-new"]


def test_stale_lists_are_updated_after_a_failure(machine):
    machine.offer("tool-1 emulator-old more", lists="tool-1 emulator-old")
    machine.install()
    assert [call.split()[0] for call in machine.calls()] == [
        "install", "update", "install"]


def test_unknown_package_fails(machine):
    machine.offer("tool-1")
    assert "could not install" in machine.install(status=1).stderr


def test_sudo_when_not_root(machine):
    assert "\nsudo apt-get install" in machine.install(USER_ID="1000").stdout
    assert machine.calls()[0] == "sudo"


def test_no_install_only_lists(machine):
    machine.offer("tool-1 emulator-old", lists="")
    done = machine.install(NO_INSTALL="1", status=1)
    assert f"apt-get {INSTALL} tool-1 emulator-old" in done.stdout
    assert machine.calls() == []


def test_without_apt_the_programs_are_named(machine):
    (machine.bin / "apt-get").unlink()
    done = machine.install(status=1)
    assert done.stdout == (
        "Missing: tool (tool-1), emulator (emulator-new or emulator-old)\n")


@pytest.mark.parametrize("goal, words", [
    ("all", "Cannot build without gcc (gcc)"), ("run", "qemu-system-misc"),
    ("test", "qemu-user"), ("test-full", "csmith"), ("lint", "shellcheck")])
def test_goals_name_what_they_lack(machine, goal, words):
    (machine.bin / "find").symlink_to(shutil.which("find"))
    flags = [] if goal == "all" else ["NO_INSTALL=1"]
    done = machine.run(shutil.which("make"), "-C", ROOT, goal, *flags, status=2)
    assert words in done.stdout + done.stderr
    assert "gcc-s390x-linux-gnu" in done.stdout + done.stderr


def test_total_counts_failures_and_crashes(source, tmp_path, monkeypatch):
    (tmp_path / "tests" / "system").mkdir(parents=True)
    source("def test_good(): pass\ndef test_bad(): assert False\n"
           "def test_broken(missing): pass\n", "tests/system/test_mock.py")
    programs = [source("#!/bin/sh\necho ok 1; echo not ok 2; exit 1", "fails"),
                source("#!/bin/sh\necho ok 1; kill -KILL $$", "crashes")]
    for program in programs:
        program.chmod(0o755)
    monkeypatch.setenv("PYTHON", sys.executable)
    monkeypatch.setenv("PYTEST_FLAGS", "-n0")
    done = execute("sh", ROOT / "tests" / "run.sh", "total", "", *programs,
                   cwd=tmp_path, status=1)
    assert done.stdout.splitlines()[-1] == "3 passed, 4 failed"
