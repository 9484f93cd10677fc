"""`explain --html`, in headless Chromium."""
import itertools
import re

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from support import manual
from support.browser import SIZES
from support.harness import ARCHES, DEMO, Symbols, framewalk, json_lines

pytestmark = pytest.mark.full

MARKUP = "</script><img src=x onerror=alert(1)><!-- &amp;"
LEAF_LINE = "    return x + 1;"
PROGRAM = f"""/* {MARKUP} */
int leaf(int x) __asm__("\\"<b>leaf</b>\\"");
int leaf(int x)
{{
{LEAF_LINE}
}}

int middle(int x)
{{
    int kept = leaf(x);
    return kept + leaf(kept);
}}

int main(void)
{{
    int total = 0;
    for (int turn = 0; turn < 2; turn++)
        total += middle(turn);
    return total == 0;
}}
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A page of PROGRAM on both ISAs, and what verify says of each step."""
    directory = tmp_path_factory.mktemp("page")
    source = directory / "<i>a&b.c"
    source.write_text(PROGRAM)
    framewalk("explain", "-O0", source, "--html", directory / "page.html")
    framewalk("verify", "-O0", source, "--steps", directory / "steps")
    return (directory / "page.html").as_uri(), {
        arch: list(json_lines(directory / f"steps.{arch}")) for arch in ARCHES}


def test_every_step_equals_verify(page, small, arch):
    url, steps = small
    page.open(f"{url}#arch={arch}&step=0")
    # Every third step takes the next walker, whose chain is then the one shown.
    seen = page.run("""
        const [arch, count] = arguments;
        return Array.from({ length: count }, (_, step) => {
          if (step) press("ArrowRight");
          if (step % 3 === 0) press("w");
          return read(arch);
        });""", arch, len(steps[arch]))
    assert {shown["walker"] for shown in seen} == set(steps[arch][0]["chains"])
    for step, shown in zip(steps[arch], seen, strict=True):
        assert (shown["step"], shown["truth"], shown["verdicts"]) == (
            step["step"], step["truth"], step["verdicts"])
        assert shown["chain"] == step["chains"][shown["walker"]]
        assert shown["registers"]["pc"] == step["truth"][0]
        assert len(shown["frames"]) == len(step["truth"])
        assert shown["instruction"]

    # In the body of a leaf at -O0, its callers' frames are all linked.
    body = next(shown for shown in seen if shown["line"] == LEAF_LINE)
    assert body["frames"] == ["#3 _start", "#2 main",
                              "#1 middle(x = 0)", "#0 <b>leaf</b>(x = 0)"]
    assert set(body["truth"][2:]) <= set(body["returns"])
    assert body["arrows"] >= 2
    assert any(body["truth"][2] in shown["changed"] for shown in seen)
    page.check_quiet()


def test_keys_slider_faults_and_links(page, small):
    url, steps = small
    page.open(f"{url}#arch=s390x&step=20&walker=linux-2024")
    page.press(Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    assert page.read("s390x")["step"] == 21
    page.press(Keys.END, Keys.RIGHT)
    assert page.read("s390x")["step"] == len(steps["s390x"]) - 1

    page.press(Keys.HOME)
    verdicts = [step["verdicts"]["linux-2024"] for step in steps["s390x"]]
    starts = [at for at in range(1, len(verdicts))
              if "exact" != verdicts[at] != verdicts[at - 1]]
    for start in starts[:3]:
        page.press("n")
        assert page.read("s390x")["step"] == start
        assert len(page.find("#s390x .why").text) > 40
    page.press("p")
    assert page.read("s390x")["step"] == starts[1]

    # The first stop of the Tab key is a button, which Enter presses.
    page.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    assert page.read("s390x")["step"] == starts[1] + 1
    page.find("#slider").click()
    middle = page.read("s390x")
    assert middle["step"] == pytest.approx(len(verdicts) / 2, abs=3)

    page.wait_for(f"location.hash.includes('&step={middle['step']}&')")
    link = page.driver.current_url
    page.check_quiet()
    page.open(link)
    assert page.read("s390x") == middle


def test_a_range_from_the_middle_pairs_the_same_calls(page, source, tmp_path):
    """The two ISAs have made different numbers of calls by that step."""
    framewalk("explain", "-O0", "--from", 2000, "--to", 2500, source("""
        long square(long n) { return n * n; }
        int main(void)
        {
            for (long i = 1000; i < 1300; i++)
                square(i);
        }"""), "--html", tmp_path / "page.html")
    page.open((tmp_path / "page.html").as_uri())
    shown = page.run("""
        return Array.from({ length: 500 }, () => {
          press("ArrowRight");
          return [...document.querySelectorAll(".panel")].map((panel) => [
            read(panel.id).doubt,
            panel.textContent.match(/i = (\\d{4})/)[1]]);
        });""")
    paired = [int(leader[1]) - int(follower[1]) for leader, follower in shown
              if not follower[0]]
    assert 100 < len(paired) < len(shown)
    # In the line that increments i, one may have stored it before the other.
    assert paired.count(0) > 0.8 * len(paired) and max(map(abs, paired)) <= 1


def test_the_other_isa_follows_by_source_line(page, small):
    """It must be in the same call, too: `leaf` runs four times."""
    url, steps = small
    page.open(f"{url}#arch=riscv64&step=0")
    pairs = page.run("""
        return Array.from({ length: arguments[0] }, () => {
          const pair = [read("riscv64"), read("s390x")];
          press("ArrowRight");
          return pair;
        });""", len(steps["riscv64"]))
    in_leaf = [(leader, follower) for leader, follower in pairs
               if leader["line"] == LEAF_LINE]
    visits = []
    for leader, follower in in_leaf:
        assert follower["frames"] == leader["frames"]
        visits.append(follower["step"])
    assert visits == sorted(visits) and len(set(visits)) >= 4

    leader, follower = in_leaf[-1]
    page.open(f"{url}#arch=riscv64&step={leader['step']}")
    page.press("i")
    assert page.read("s390x") == {**follower, "leads": True}


def test_markup_stays_text(page, small):
    page.open(small[0])
    page.run("""for (press("Home"); !read("riscv64").place.includes("leaf"); )
                  press("ArrowRight");""")
    assert page.read("riscv64")["place"] == "<b>leaf</b>+0x0"
    assert page.find("#program").text == "<i>a&b.c"
    assert MARKUP in page.find("#source").get_attribute("textContent")
    assert not page.driver.find_elements(By.CSS_SELECTOR, "img, h1 i")
    page.check_quiet()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The page, what explain said of it, and verify's steps of each ISA."""
    directory = tmp_path_factory.mktemp("demo")
    done = framewalk("explain", DEMO, "--html", directory / "page.html")
    framewalk("verify", DEMO, "--max-steps", 10100, "--walker", "frame",
              "--steps", directory / "steps")
    return directory / "page.html", done.stderr, {
        arch: list(json_lines(directory / f"steps.{arch}")) for arch in ARCHES}


def test_a_long_run_gives_its_first_part(page, demo):
    path, said, steps = demo
    megabytes, = manual.figures("docs/explain-page.md", "demo.c` | # MB")
    assert path.stat().st_size / 1e6 == manual.cost(megabytes)
    page.open(f"{path.as_uri()}#arch=s390x&walker=frame")
    page.press(Keys.HOME)
    first = page.read("s390x")
    page.press(Keys.END)
    last, rest = page.read("s390x"), first["step"] + 10000
    assert (first["place"], last["step"] + 1) == ("main+0x0", rest)
    assert re.search(rf"s390x: .* --from {rest} writes the next", said)
    assert f"--from {rest} " in page.find("#s390x .rest").text
    step = steps["s390x"][last["step"]]
    assert last["truth"] == step["truth"]
    assert last["chain"] == step["chains"]["frame"]
    page.check_quiet()


def test_another_pass_is_never_shown_without_a_warning(page, demo, build):
    """Steps are in the same pass if as many calls have been made by then."""
    path, _, steps = demo
    calls = {}
    for arch in ARCHES:
        symbols = Symbols(arch, build(arch, DEMO))
        starts = [hex(symbols.range(name).start)
                  for name in ("next_key", "insert")]
        calls[arch] = list(itertools.accumulate(
            step["truth"][0] in starts for step in steps[arch]))
    page.open(path.as_uri())
    for leader, follower in itertools.permutations(ARCHES):
        # Besides a sample, every step of main in the first and the last passes.
        in_main = [step["step"] for step in steps[leader][50:10000]
                   if len(step["truth"]) == 2]
        numbers = [41, 8208, *range(50, 10000, 199),
                   *in_main[:20], *in_main[-20:]]
        pairs = page.run("""return arguments[0].map((number) => {
              type(number);
              return [read(arguments[1]), read(arguments[2])];
            });""", numbers, leader, follower)
        sure = [(one, other) for one, other in pairs if not other["doubt"]]
        assert len(sure) > 0.6 * len(pairs)
        for one, other in sure:
            assert calls[leader][one["step"]] == calls[follower][other["step"]]
        for one, other in pairs:
            if calls[leader][one["step"]] > calls[follower][10050]:
                assert "its last step on this page" in other["doubt"]
        page.press("i")
    assert calls["s390x"][9999] > calls["riscv64"][10050]


def test_the_warning_is_seen_at_each_size(page, demo):
    """A small screen shows the other ISA only once it is chosen."""
    page.open(f"{demo[0].as_uri()}#arch=s390x")
    for size in SIZES:
        page.resize(size)
        for swap in (page.swap_by_mouse, lambda: page.press("i")):
            page.press(Keys.END)
            swap()
            assert "no match" in page.find("#riscv64 .doubt").text
            assert page.sees("#riscv64 .doubt")
            swap()


def test_a_step_far_into_the_run_begins_the_page(page, build, tmp_path):
    path = tmp_path / "page.html"
    framewalk("explain", build("s390x", DEMO), "--step", 55000,
              "--walker", "exact", "--max-stack", 2, "--html", path)
    page.open(path.as_uri())
    page.press(Keys.HOME)
    assert page.read("s390x")["step"] == 55000


def test_a_stack_deeper_than_max_stack(page, source, tmp_path):
    """Every call and return slides all of the frames that are shown."""
    program = source("""int odd(int n);
        int even(int n) { return n ? odd(n - 1) + 1 : 0; }
        int odd(int n) { return even(n - 1) + 1; }
        int main(void) { return even(24); }""")
    options = [program, "-O0", "--arch", "riscv64", "--max-stack", 14,
               "--walker", "frame"]
    framewalk("explain", *options, "--html", tmp_path / "page.html")
    framewalk("verify", *options, "--steps", tmp_path / "steps")
    deep = [step for step in json_lines(tmp_path / "steps")
            if len(step["truth"]) > 14][::13]
    page.open((tmp_path / "page.html").as_uri())
    seen = page.run("""return arguments[0].map((number) => {
        type(number);
        return read("riscv64");
      });""", [step["step"] for step in deep])
    assert len(deep) > 10
    for step, shown in zip(deep, seen, strict=True):
        assert shown["truth"] == step["truth"][:14]
        assert shown["chain"] == step["chains"]["frame"]
        # Each of the 13 callers has saved its own return address.
        assert shown["returns"][:13] == step["truth"][14:1:-1]
    page.check_quiet()
