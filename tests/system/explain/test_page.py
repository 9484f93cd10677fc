"""`explain --html`, in headless Chromium."""
import json
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from support import manual
from support.harness import ARCHES, DEMO, framewalk, json_lines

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

# What a panel shows now, as a reader would find it.
READ_PANEL = """
function read(arch) {
  const panel = document.getElementById(arch);
  const all = (selector) => [...panel.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((each) => each.textContent);
  const addresses = (row) => all(`.${row} [title]`).map((cell) => cell.title);
  return {
    step: Number(panel.querySelector(".where").textContent.match(/\\d+/)[0]),
    place: panel.querySelector(".where code").textContent,
    truth: addresses("truth"),
    chain: addresses("found"),
    walker: panel.querySelector(".walker[aria-pressed=true]").textContent,
    verdicts: Object.fromEntries(all(".strip").map((strip) =>
      [strip.children[0].textContent, strip.children[1].textContent.slice(2)])),
    frames: texts(".frame .name"),
    registers: Object.fromEntries(all(".register").map((row) =>
      [row.children[1].textContent, row.children[2].textContent])),
    returns: texts(".kind-return-address .value"),
    changed: texts(".slot.changed .value"),
    arrows: all(".arrows path").length,
    instruction: panel.querySelector(".code [aria-current] .text")?.textContent,
    line: document.querySelector("#source [aria-current] .text")?.textContent,
  };
}
const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.get("about:blank")
        for log in ("browser", "performance"):
            self.driver.get_log(log)
        self.driver.get(url)

    def run(self, script, *arguments):
        return self.driver.execute_script(READ_PANEL + script, *arguments)

    def read(self, arch):
        return self.run("return read(arguments[0])", arch)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def check_quiet(self):
        assert self.driver.get_log("browser") == []
        events = (json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance"))
        asked = {event["params"]["request"]["url"] for event in events
                 if event["method"] == "Network.requestWillBeSent"}
        assert asked - {"data:,"} == {self.driver.current_url.split("#")[0]}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("--headless", "--disable-gpu", "--disable-quic",
                 "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync",
                 "--window-size=1366,768",
                 f"--user-data-dir={tmp_path_factory.mktemp('chromium')}"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs",
                           {"browser": "ALL", "performance": "ALL"})
    service = Service(shutil.which("chromedriver") or "chromedriver")
    with webdriver.Chrome(service=service, options=options) as driver:
        driver.set_script_timeout(600)
        yield Page(driver)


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
    assert body["frames"] == ["_start", "main", "middle", "<b>leaf</b>"]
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

    page.driver.execute_async_script("setTimeout(arguments[0], 500)")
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
            panel.querySelector(".where").textContent,
            panel.textContent.match(/i = (\\d{4})/)[1]]);
        });""")
    paired = [int(leader[1]) - int(follower[1]) for leader, follower in shown
              if "another pass" not in follower[0]]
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
    assert page.read("s390x") == follower


def test_markup_stays_text(page, small):
    page.open(small[0])
    page.run("""for (press("Home"); !read("riscv64").place.includes("leaf"); )
                  press("ArrowRight");""")
    assert page.read("riscv64")["place"] == "<b>leaf</b>+0x0"
    assert page.find("#program").text == "<i>a&b.c"
    assert MARKUP in page.find("#source").get_attribute("textContent")
    assert not page.driver.find_elements(By.CSS_SELECTOR, "img, h1 i")
    page.check_quiet()


def test_ten_thousand_steps_on_both_isas(page, tmp_path):
    path = tmp_path / "long.html"
    window = ["--from", 0, "--to", 9999]
    framewalk("explain", DEMO, *window, "--html", path)
    megabytes, = manual.figures("docs/explain-page.md", "9,999 | # MB")
    assert path.stat().st_size / 1e6 == manual.cost(megabytes)

    framewalk("verify", DEMO, "--arch", "s390x", "--max-steps", 10000,
              "--walker", "frame", "--steps", tmp_path / "steps")
    steps = list(json_lines(tmp_path / "steps"))
    for number in (4321, 9999):
        page.open(f"{path.as_uri()}#arch=s390x&step={number}&walker=frame")
        shown = page.read("s390x")
        assert (shown["step"], shown["truth"], shown["chain"]) == (
            number, steps[number]["truth"], steps[number]["chains"]["frame"])
    page.check_quiet()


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
        Object.assign(document.getElementById("number"), { value: number })
          .dispatchEvent(new Event("change"));
        return read("riscv64");
      });""", [step["step"] for step in deep])
    assert len(deep) > 10
    for step, shown in zip(deep, seen, strict=True):
        assert shown["truth"] == step["truth"][:14]
        assert shown["chain"] == step["chains"]["frame"]
        # Each of the 13 callers has saved its own return address.
        assert shown["returns"][:13] == step["truth"][14:1:-1]
    page.check_quiet()
