"""Fixtures of the system tests. Plain helpers are in support/."""
import os
import signal
import sys

import pytest

pytest.register_assert_rewrite("support")
# For tests/generator.
sys.path.append(os.path.dirname(os.path.dirname(__file__)))

from support.captures import TASK, Saved  # noqa: E402
from support.harness import ARCHES, find_task, framewalk  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "full: slow; run by `make test-full`")
    config.addinivalue_line("markers", "long: beside `full`; for `make fuzz`")
    config.addinivalue_line("markers", "qemu10: likewise; `make test-qemu10`")
    config.addinivalue_line("markers", "distro: likewise; `make test-distro`")
    config.addinivalue_line("markers", "sid: likewise; `make test-sid`")
    config.addinivalue_line("markers", "all_cpus: its processes may use all")
    restore_signals()


def restore_signals():
    """nohup and background jobs ignore these, and our children would too.

    A handler that does nothing has the same effect, but is not inherited.
    """
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a module's fixture go to one worker, to run it once."""
    for item in items:
        shared = [name for name, definitions
                  in item._fixtureinfo.name2fixturedefs.items()
                  if definitions[-1].scope == "module"]
        if shared:
            item.add_marker(pytest.mark.xdist_group(item.module.__name__))


CPUS = sorted(os.sched_getaffinity(0))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """QEMU keeps to the CPU where it starts, so each worker takes its own."""
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    if worker and not item.get_closest_marker("all_cpus"):
        os.sched_setaffinity(0, [CPUS[int(worker[2:]) % len(CPUS)]])
    else:
        os.sched_setaffinity(0, CPUS)


@pytest.fixture(scope="session", params=ARCHES)
def arch(request):
    """Runs the test once for each ISA."""
    return request.param


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """build(arch, "demo.c", "-O0", ...) gives an ELF file, built only once.

    The source is a name in tests/tasks or tools/suite, or an absolute path. The
    rest goes to `framewalk build`. Tests share the file, so they must not
    change it.
    """
    built = {}

    def build_once(arch, source, *options):
        key = (arch, str(source), *map(str, options))
        if key not in built:
            source = find_task(source)
            elf = tmp_path_factory.mktemp("task") / f"{source.stem}.elf"
            framewalk("build", "--arch", arch, source, *options, "-o", elf)
            built[key] = elf
        return built[key]

    return build_once


@pytest.fixture
def source(tmp_path):
    """source(text) writes a small program to a file, and gives its path."""
    def write(text, name="task.c"):
        path = tmp_path / name
        path.write_text(text)
        return path

    return write


@pytest.fixture(scope="module")
def verified(build, tmp_path_factory):
    """A saved log of verify, for the tests of decode."""
    return Saved(tmp_path_factory.mktemp("verify"), "riscv64",
                 build("riscv64", TASK), "verify", "--max-steps", "300",
                 "--steps", "steps")


@pytest.fixture(scope="module")
def recorded(build, tmp_path_factory):
    """With skid, each sample has a line to itself."""
    return Saved(tmp_path_factory.mktemp("record"), "s390x",
                 build("s390x", TASK), "record", "--period", "50", "--skid",
                 "3", "--max-steps", "2000")
