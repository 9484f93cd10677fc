"""--require, --baseline and --errata: what makes bringup a gate for CI."""
import re

import pytest

from support.boards import LAST_OF_TAP, QEMU, USUAL, console
from support.bringup import Tap, defects
from support.captures import capture
from support.harness import BUILD, framewalk

NO_PMU = ["--arch", "riscv64", "--cpu", "rv64"]
SOME = ["--quick", "--filter", "cpu/start,user/entry,pmu/start,timer/*/past"]


def bringup(*arguments, status=0):
    return Tap(framewalk("bringup", *arguments, status=status).stdout)


def test_a_required_check_may_not_be_skipped():
    assert bringup(*NO_PMU, *SOME)["pmu/start"].result == "skipped"
    tap = bringup(*NO_PMU, *SOME, "--require", "*", status=1)
    assert tap.names("failed") == {"pmu/start"}
    assert tap["pmu/start"].details["seen"] == "a skip: no Sscofpmf extension"


@pytest.mark.parametrize("form", [[], ["--json"]], ids=["tap", "json"])
def test_a_baseline_fails_what_is_lost_and_excuses_what_failed(form, tmp_path):
    saved = tmp_path / "saved"
    saved.write_text(
        framewalk("bringup", *SOME, "--strict", *form, status=1).stdout)
    tap = bringup(*NO_PMU, *SOME, "--baseline", saved, status=1)
    assert tap.names("failed") == {"pmu/start"}
    assert "baseline" in tap["pmu/start"].details["expected"]
    tap = bringup("--arch", "s390x", *SOME, "--baseline", saved)
    assert tap["timer/cpu-timer/past"].reason == "it fails in the baseline too"


@pytest.mark.parametrize("before, after", [("", "  "), ("sbi: hello", "")],
                         ids=["padded", "amid-the-sbi-s-words"])
def test_a_baseline_keeps_a_verdict_on_an_untidy_line(before, after, tmp_path):
    saved = tmp_path / "saved"
    saved.write_text("# framewalk bringup on riscv64\n1..1\n"
                     f"{before}ok 1 - pmu/start{after}\n# done: 1 passed\n")
    tap = bringup(*NO_PMU, *SOME, "--baseline", saved, status=1)
    assert tap.names("failed") == {"pmu/start"}


def test_an_image_has_its_baseline_and_errata_within_it(arch, tmp_path):
    """The baseline is a console's capture, of a board that had two CPUs."""
    image, saved, errata = (tmp_path / name for name in "abc")
    only = ["--quick", "--filter", "user/entry,user/privilege,cpu/clock"]
    text = framewalk("bringup", "--arch", arch, *only).stdout
    saved.write_bytes(b"\0U-Boot\xff\r\n" + text.replace("\n", "\r\n").encode())
    errata.write_text("flaky user/entry wobbles\nprivilege 100%s # broken\n")
    framewalk("image", "-o", image, "--arch", arch, "bringup", *only,
              "--baseline", saved, "--errata", errata)
    tap = Tap(console(QEMU[arch] + USUAL[arch] + ["-kernel", image],
                      LAST_OF_TAP))
    assert tap.names("failed") == {"cpu/clock", "user/privilege"}
    assert "out of date" in tap["user/privilege"].details["seen"]
    assert tap["user/privilege"].details["erratum"] == "100%s # broken"


def test_errata_name_a_machine_s_own_defects(tmp_path):
    name = "timer/cpu-timer/past"
    assert name in defects("s390x")
    errata = tmp_path / "errata"
    errata.write_text(f"\ufeff# ours\r s390x\t{name}  ticket 7 \r\n"
                      "riscv64 user/entry not of this ISA")
    options = ["--arch", "s390x", *SOME, "--errata", errata]
    assert bringup(*options)[name].reason == "ticket 7"
    assert bringup(*options, "--strict", status=1).names("failed") == {name}


def test_the_ram_below_the_rules_does_not_count_as_used(arch, tmp_path):
    (tmp_path / "errata").write_text("flaky user/entry wobbles")
    tap = bringup("--arch", arch, *SOME, "--errata", tmp_path / "errata")
    assert int(re.search(r"memory used: (\d+) KB", tap.text)[1]) <= 1536


@pytest.mark.parametrize("option, text, complaint", [
    ("--errata", b"\npmu/strat a typo", ":2: 'pmu/strat' matches no check"),
    ("--errata", b"s390x pmu x", "'pmu' matches no check"),
    ("--errata", b"pmu/start", "say what the defect is"),
    ("--errata", "pmu/start x".encode("utf-16"), "save it as UTF-8"),
    ("--baseline", b"", "has no run of bringup on riscv64"),
    ("--baseline", b"{", "is not what `bringup --json` prints"),
    ("--baseline", b'{"format": 99}', "is not in format"),
    ("--baseline", b"# framewalk bringup on riscv64\n1..2\n", "is incomplete"),
    ("--baseline", b"# framewalk bringup on riscv64\n1..2\nok 2 - user/entry\n"
     b"# done: 2 passed\n", "has only 1 of its 2 verdicts"),
])
def test_a_bad_file_is_refused(option, text, complaint, tmp_path):
    (tmp_path / "file").write_bytes(text)
    done = framewalk("bringup", option, tmp_path / "file", status=2)
    assert complaint in done.stderr


def test_a_list_is_no_baseline(tmp_path):
    listed, common = tmp_path / "listed", ["bringup", "--arch", "s390x"]
    listed.write_text(framewalk(*common, "--list", "--json").stdout)
    assert "is from --list" in framewalk(*common, "--baseline", listed,
                                         status=2).stderr
    listed.write_text(capture("s390x", None, "mode=bringup list=1",
                              BUILD / "s390x" / "firmware.elf"))
    assert "is from --list" in framewalk(*common, "--baseline", listed,
                                         status=2).stderr


@pytest.mark.parametrize("words, complaint", [
    ("--require user,nothing", "'nothing' matches no check that runs"),
    ("--require pmu --skip pmu", "'pmu' matches no check that runs"),
    ("--raw-event 0", "--raw-event needs a number"),
    ("--raw-event 0x1g", "--raw-event needs a number"),
])
def test_a_useless_option_is_refused(words, complaint):
    assert complaint in framewalk("bringup", *words.split(), status=2).stderr


def test_only_an_isa_with_a_matching_check_gets_an_image(tmp_path):
    framewalk("image", "-o", tmp_path / "a.elf", "bringup", "--filter", "sigp")
    assert [path.name for path in tmp_path.iterdir()] == ["a.s390x.elf"]


def test_a_base_and_a_filter_that_leave_no_image_are_refused(tmp_path):
    done = framewalk("image", "-o", tmp_path / "a.elf", "--base", "0x400000",
                     "bringup", "--filter", "pmu", status=2)
    assert "give --arch" in done.stderr
