"""`explain`'s page, by mouse and by keyboard, on large and small screens."""
import re

import pytest
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from support.browser import SIZES
from support.harness import ARCHES, TASKS, framewalk

pytestmark = pytest.mark.full

each_size = pytest.mark.parametrize("size", SIZES)
PROGRAM = TASKS / "explain" / "recursive.c"
FINGER = 44  # pixels

# Looks at the steps whose numbers it is given for each ISA.
SURVEY = """
const problems = new Set();
let differences = 0;
function look(part) {
  const wrong = part("td.wrong");
  const wanted = [
    ...all("nav button, #number"),
    // A long reason may take the source's room.
    all("#source")[0].clientHeight > 30 && all("#source [aria-current] *")[0],
    ...[".where", ".why", ".stack", ".changes.changed"].map(part),
    wrong, wrong && part(".truth").children[wrong.cellIndex],
    part(".instruction").offsetWidth ? part(".instruction")
                                     : part(".code [aria-current]")];
  for (const each of wanted)
    if (each && !isSeen(each))
      problems.add(`${each.className || each.id} is hidden`);
  for (const each of all(
    "html, #number, .where, .why, .now, .heading, .label, .scroll"))
    if (each.scrollWidth > each.clientWidth + 1)
      problems.add(`${each.className} is cut`);
  if (part(".stack").clientHeight < 200) problems.add("the stack is small");
  differences += Boolean(wrong);
}
for (const [arch, numbers] of arguments[0]) {
  for (const at of numbers) {
    type(at);
    look((selector) => document.querySelector(`#${arch} ${selector}`));
  }
  press("i");
}
return [[...problems], differences];
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    path = tmp_path_factory.mktemp("use") / "page.html"
    other = path.with_name("other.c")
    other.write_text("""volatile int began;
        __attribute__((constructor)) void early(void) { began = 1; }
        #line 1 "missing.c"
        int atoi(const char *text) { return *text - '0'; }""")
    framewalk("explain", "-O1", PROGRAM, other, "--at", "factorial", "--hit", 5,
              "--html", path)
    return path.as_uri()


@pytest.fixture(scope="module")
def real_url(tmp_path_factory):
    path = tmp_path_factory.mktemp("real") / "page.html"
    framewalk("explain", "-O0", TASKS / "explain" / "classes.cc", "--walker",
              "linux-2024", "--html", path, status=3)
    return path.as_uri()


def survey(page, stride):
    """Returns how many of the steps that it looked at have a wrong chain."""
    steps = []
    for arch in ARCHES:
        box = page.find("#number")
        first, last = (int(box.get_attribute(end)) for end in ("min", "max"))
        steps.append([arch, [*range(first, last, stride),
                             *range(last - 30, last + 1, 10)]])
        page.press("i")
    problems, differences = page.run(SURVEY, steps)
    assert problems == []
    return differences


def both(page):
    return [page.read(arch) for arch in ARCHES]


def step(page):
    return page.read("riscv64")["step"]


def tab(page, name):
    """Where there are tabs, chooses one."""
    button = page.find(f"#tabs [value={name}]")
    if button.is_displayed():
        button.click()


def type_step(page, keys):
    page.find("#number").send_keys(Keys.CONTROL, "a", Keys.NULL, keys, "\n")


def source_line(page, text):
    return page.run("""return all("#source .line").find((line) =>
        line.textContent.includes(arguments[0]))""", text)


@each_size
def test_what_matters_is_always_in_view(page, url, size):
    page.open(f"{url}#walker=linux-2024", size)
    assert survey(page, 7) > 10
    assert not page.run("return all('[title]')")
    page.check_quiet()


@each_size
def test_long_names_leave_room_for_the_rest(page, real_url, size):
    page.open(real_url, size)
    assert survey(page, 200) > 10
    page.press(Keys.END)
    assert "the task faulted at main+" in page.find(".leads .rest").text
    page.check_quiet()


def test_code_and_objects_in_a_dynamic_program(page, real_url):
    def texts(selector):
        return page.run("return all(arguments[0]).map((e) => e.textContent)",
                        selector)

    page.open(real_url)
    for arch in ARCHES:
        code = "\n".join(texts(f"#{arch} .code .text"))
        assert re.findall(r" <(.*)>", code) == [
            "digits", "atol@plt", "square<…>::square", "square<…>::around"]

    # The loader has no names, and is other code on each ISA.
    type_step(page, str(step(page) + 200))
    leader, follower = both(page)
    offset, = texts("#riscv64 .code [aria-current] .number")
    assert leader["place"] == "ld.so" + offset
    assert len(texts("#riscv64 .code .line")) > 10
    assert follower["place"].startswith("ld64.so.1+")
    assert "runs other code" in follower["doubt"]

    source_line(page, "long around").click()
    page.press(*[Keys.RIGHT] * 6)
    for arch in ARCHES:
        assert {"box.sides = 4", "box.width = 3"} <= set(
            texts(f"#{arch} .slot .label"))
        assert "unsigned long" in texts(f"#{arch} .code .gap")[0]
    assert re.fullmatch(r"#0 square<…>::around\(this = 0x\w+, scale = 0x\w+\)",
                        page.read("riscv64")["frames"][-1])


@each_size
def test_each_key_has_a_control(page, url, size):
    """A small screen has tabs, and controls that a finger can hit."""
    is_small = size != "laptop"
    controls = [
        (Keys.RIGHT, "#forward"), (Keys.LEFT, "#back"), (Keys.HOME, "#first"),
        (Keys.END, "#last"), ("p", "#fault-back"), ("n", "#fault-forward"),
        (Keys.SHIFT + Keys.LEFT, "#line-back"),
        (Keys.SHIFT + Keys.RIGHT, "#line-forward"),
        ("r", "[value=registers]", ".leads .all"),
        ("w", "[value=walkers]", ".leads .strip:nth-child(3) .walker"),
        ("i", ".leads .swap" if is_small else "#s390x .lead")]
    reset = """history.replaceState(null, "", "#walker=linux-2024");
               dispatchEvent(new Event("hashchange"));"""
    page.open(f"{url}#walker=linux-2024", size)
    first = both(page)
    for key, *selectors in controls:
        page.find("body").send_keys(key)
        wanted = both(page)
        page.run(reset)
        for selector in selectors if is_small else selectors[-1:]:
            control = page.find(selector)
            assert min(control.size.values()) >= FINGER or not is_small
            control.click()
        assert both(page) == wanted != first
        page.run(reset)
    page.click("#help-open")
    assert "-O1" in page.find("#help .flags").text
    assert "saved register" in page.find("#help .legend").text


@each_size
def test_back_and_forward_undo_and_redo_jumps(page, url, size):
    page.open(url, size)
    seen = []
    for jump in (lambda: source_line(page, "return 1;").click(),
                 lambda: page.click("#fault-forward"),
                 lambda: page.press(Keys.HOME),
                 lambda: type_step(page, "50")):
        # Single steps make no entry in the history.
        page.press(Keys.RIGHT, Keys.RIGHT)
        seen.append(both(page))
        jump()
    seen.append(both(page))
    for move, states in ((page.driver.back, seen[-2::-1]),
                         (page.driver.forward, seen[1:])):
        for state in states:
            move()
            page.wait_for(f"read('riscv64').step === {state[0]['step']}")
            assert both(page) == state


@each_size
def test_a_link_restores_both_panels(page, url, size):
    page.open(url, size)
    page.press(*[Keys.RIGHT] * 7, "w", "i", "w", "w", "r")
    shown = both(page)
    page.wait_for("location.hash.includes('registers=all')")
    page.open(page.driver.current_url, size)
    assert both(page) == shown and shown[0]["walker"] != shown[1]["walker"]


@each_size
def test_the_step_box(page, url, size):
    page.open(url, size)
    start = step(page)
    type_step(page, Keys.DELETE)
    assert step(page) == start
    assert page.find("#number").get_property("value") == str(start)
    type_step(page, "60")
    page.press(Keys.RIGHT)
    assert step(page) == 61


@each_size
def test_the_keyboard_scrolls_and_stepping_back_restores_it(page, url, size):
    def top():
        return page.find("#riscv64 .stack").get_property("scrollTop")

    page.open(url, size)
    page.run("""press("r");
        all(".rows")[0].style.paddingTop = "60rem";""")
    page.press(Keys.RIGHT)
    first = top()
    page.press(Keys.UP, Keys.PAGE_UP)
    scrolled = top()
    page.press(*[Keys.RIGHT] * 5)
    assert scrolled < first and top() > scrolled
    page.press(*[Keys.LEFT] * 5)
    assert top() == scrolled

    tab(page, "registers")
    page.find("#riscv64 .registers").send_keys(Keys.PAGE_DOWN)
    if size != "tablet":  # where all of them fit
        page.wait_for("all('#riscv64 .registers')[0].scrollTop > 0")
    assert top() == scrolled


@each_size
def test_the_keyboard_picks_a_source_line(page, url, size):
    page.open(url, size)
    while page.driver.switch_to.active_element != page.find("#source"):
        page.press(Keys.TAB)
    page.press(Keys.DOWN, Keys.DOWN, Keys.UP, Keys.ENTER)
    assert page.read("riscv64")["line"].strip() == "return 1;"


@each_size
def test_library_code_shows_the_callers_line(page, url, size):
    page.open(url, size)
    page.run("""while (!read("riscv64").place.startsWith("atoi+"))
        press("ArrowLeft");""")
    assert "atoi(word)" in page.read("riscv64")["line"]
    assert "No source for missing.c" in page.find("#absence").text
    assert page.sees("#source [aria-current]") and page.sees("#file")

    page.find("#file").send_keys("other.c")
    source_line(page, "early").click()
    assert page.read("riscv64")["place"] == "early+0x0"
    Select(page.find("#file")).select_by_visible_text("recursive.c")
    source_line(page, "n * factorial").click()
    assert "n * factorial" in page.read("riscv64")["line"]


@each_size
def test_recursive_frames_are_told_apart(page, url, size):
    """One ISA is stepped by keyboard, and the other by mouse."""
    def by_mouse():
        page.swap_by_mouse()
        page.click("#back", "#forward")

    page.open(f"{url}#walker=linux-2024", size)
    for arch, link, missing, arrive in (
            ("riscv64", "ra", 2, lambda: page.press(Keys.LEFT, Keys.RIGHT)),
            ("s390x", "r14", 1, by_mouse)):
        arrive()
        assert page.read(arch)["frames"][3:] == [
            f"#{4 - depth} factorial(n = {6 - depth})" for depth in range(5)]
        assert page.sees(f"#{arch} .running")
        assert page.sees(f"#{arch} .running + .heading")
        assert page.find(f"#{arch} .running + .heading").text.startswith(
            f"return address, in register {link} → factorial+")
        assert page.run(f"""return all("#{arch} td.wrong").map(
            (cell) => cell.cellIndex - 1)""") == [missing]


def test_colours_are_those_of_the_drawings(page, tmp_path):
    framewalk("explain", "--arch", "riscv64", "-O0", TASKS / "explain/labels.c",
              "--at", "leaf", "--from", 0, "--to", 400, "--walker", "exact",
              "--html", tmp_path / "page.html", "--svg", tmp_path / "stack.svg")
    page.open((tmp_path / "page.html").as_uri())
    shown = page.run("""return all(
        ".slot:not(.kind-stale, .kind-unused) .value").map(
        (cell) => getComputedStyle(cell).backgroundColor)""")
    drawn = re.findall(r"<rect x=[^>]* fill='#(?!ffffff)(\w+)'",
                       (tmp_path / "stack.svg").read_text())
    assert shown == ["rgb({}, {}, {})".format(*bytes.fromhex(fill))
                     for fill in drawn]
    assert len(set(shown)) >= 4
