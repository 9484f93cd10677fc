"""Dynamic programs, each built once."""
import functools
import pathlib

import pytest

from support.glibc import build_dynamic, build_library


@pytest.fixture(scope="session")
def dynamic(tmp_path_factory):
    """dynamic(arch, "hello.c", FLAG...) gives a file that tests share."""
    @functools.lru_cache
    def build(arch, name, *flags):
        folder = tmp_path_factory.mktemp("dynamic")
        return build_dynamic(arch, name, folder / pathlib.Path(name).stem,
                             *flags)

    return build


@pytest.fixture(scope="session")
def plugins(arch, tmp_path_factory):
    """A folder with small.so and large.so, which differ in their frames."""
    folder = tmp_path_factory.mktemp("plugins")
    for name, frame in ("small", 16), ("large", 200):
        build_library(arch, "plugin.c", folder / f"{name}.so",
                      f"-DFRAME={frame}")
    return folder
