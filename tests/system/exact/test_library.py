"""libfwalk.a as a firmware author gets it."""
import pytest

from support import example, manual
from support.footprint import link, stack_needed
from support.harness import BUILD, FRAMEWALK, ROOT, Symbols, binutil


@pytest.mark.parametrize("archive", ["libfwalk.a", "task/libfwalk.a"])
def test_library_stands_alone(arch, archive, tmp_path):
    output, size = link(arch, tmp_path, "--whole-archive",
                        BUILD / arch / archive)
    assert binutil(arch, "nm", "--undefined-only", output) == ""
    assert size(r"\.text") > 0
    assert size(r"\.[st]?(data|bss)") == 0
    exported = binutil(arch, "nm", "--extern-only", "-j", output).split()
    assert [name for name in exported if not name.startswith("fwalk_")] == []


@pytest.mark.parametrize("archive", ["libfwalk.a", "task/libfwalk.a"])
def test_library_needs_no_relocation(arch, archive, tmp_path):
    binutil(arch, "ld", "-pie", "-e", "fwalk_exact", "--whole-archive",
            BUILD / arch / archive, "-o", tmp_path / "image")
    assert "no relocations" in binutil(arch, "readelf", "-r",
                                       tmp_path / "image")


STORED = ["fwalk_table_load", "fwalk_cache_clear"]
# The functions that each way of use calls at boot, and in a sample.
WAYS = {
    "A stored table": (STORED, ["fwalk_exact"]),
    "The same, with the extras": (STORED, ["fwalk_exact",
                                           "fwalk_exact_extras"]),
    "The same, with skid correction": (
        STORED + ["fwalk_flow_map_load"],
        ["fwalk_exact", "fwalk_exact_extras", "fwalk_skid_corrected"]),
    "A table built at boot": (["fwalk_table_build", "fwalk_cache_clear"],
                              ["fwalk_exact"]),
    "fwalk_frame, with no table": ([], ["fwalk_frame"]),
}


def footprint(arch, directory, way):
    boot, sample = WAYS[way]
    archive = BUILD / arch / "libfwalk.a"
    _, size = link(arch, directory, "--gc-sections",
                   *(f"-u{name}" for name in boot + sample), archive)
    stack = stack_needed(arch, directory, archive, boot + sample, calls={
        "fwalk_skid_corrected": ["fwalk_exact", "fwalk_exact_extras"]})
    return {"Flash": size(r"\.text|\.s?rodata"),
            "Stack at boot": max((stack[name] for name in boot), default=0),
            "Stack in a sample": max(stack[name] for name in sample)}


@pytest.mark.parametrize("way", WAYS)
def test_footprint_is_as_published(arch, tmp_path, way):
    [row] = [row for row in manual.table("docs/embedding.md", "Flash")
             if row["Way of use"] == way]
    for column, measured in footprint(arch, tmp_path, way).items():
        assert measured == manual.cost(
            manual.numbers(row[column])[arch == "s390x"]), column


def test_a_stored_table_needs_5_kb_of_code_and_512_bytes_of_stack(arch,
                                                                  tmp_path):
    needs = footprint(arch, tmp_path, "A stored table")
    assert 0 < needs["Flash"] <= 5 * 1024
    assert 0 < needs["Stack at boot"] <= 512
    assert 0 < needs["Stack in a sample"] <= 512


@pytest.fixture
def folder(arch, tmp_path):
    return example.prepare(tmp_path, ROOT / "docs" / "embed",
                           ROOT / "lib" / "fwalk" / "fwalk.h",
                           BUILD / arch / "libfwalk.a")


def test_example_walks_from_a_stored_table_at_two_addresses(arch, folder):
    for base in example.BASES[arch]:
        elf = example.check_run(arch, folder, FRAMEWALK, base=base)
    functions = dict(Symbols(arch, elf).ranges)
    assert "fwalk_table_build" not in functions
    assert "arena" not in binutil(arch, "nm", elf)
    library = binutil(arch, "nm", "-j", folder / "libfwalk.a").split()
    assert sum(len(span) for name, span in functions.items()
               if name in library) <= 5 * 1024


def test_example_can_build_its_table_at_boot(arch, folder):
    example.check_run(arch, folder, "false", table="built")


def test_example_refuses_the_table_of_its_older_code(arch, folder):
    example.check_run(arch, folder, FRAMEWALK)
    main = folder / "main.c"
    main.write_text(main.read_text().replace("descend(2)", "descend(3)"))
    assert example.run(arch, folder, "true").splitlines() == [
        "the table is for other code"]
