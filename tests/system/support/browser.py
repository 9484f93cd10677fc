"""One headless Chromium, used as a reader would use it."""
import contextlib
import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By

# Width, height and pixel ratio. Zooming a laptop to 200% gives the last.
SIZES = {"laptop": (1366, 768, 1), "phone": (390, 844, 1),
         "tablet": (768, 1024, 1), "zoomed": (683, 384, 2)}

# read() gives what a panel shows now. isSeen() is whether all of an element
# lies in the window, and in each pane that holds it.
HELPERS = """
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
const type = (value) => Object.assign(all("#number")[0], { value })
  .dispatchEvent(new Event("change"));
function read(arch) {
  const panel = document.getElementById(arch);
  const texts = (selector) =>
    all(selector, panel).map((each) => each.textContent);
  const addresses = (row) =>
    all(`.${row} [data-address]`, panel).map((cell) => cell.dataset.address);
  return {
    step: Number(texts(".where")[0].match(/\\d+/)[0]),
    place: texts(".where code")[0],
    doubt: texts(".doubt")[0],
    leads: panel.matches(".leads"),
    truth: addresses("truth"),
    chain: addresses("found"),
    walker: texts(".walker[aria-pressed=true]")[0],
    verdicts: Object.fromEntries(all(".strip", panel).map((strip) =>
      [strip.children[0].textContent, strip.children[1].textContent.slice(2)])),
    frames: texts(".frame .name"),
    registers: Object.fromEntries(all(".register", panel).map((row) =>
      [row.children[1].textContent, row.children[2].textContent])),
    returns: texts(".slot.kind-return-address .value"),
    changed: texts(".slot.changed .value"),
    arrows: all(".arrows path", panel).length,
    instruction: texts(".code [aria-current] .text")[0],
    line: document.querySelector("#source [aria-current] .text")?.textContent,
  };
}
function isSeen(part) {
  const box = part.getBoundingClientRect();
  const frames = [{ left: 0, top: 0, right: innerWidth, bottom: innerHeight }];
  for (let up = part.parentElement; up; up = up.parentElement) {
    const { overflow, display } = getComputedStyle(up);
    if (overflow !== "visible" && display !== "contents")
      frames.push(up.getBoundingClientRect());
  }
  return box.width > 0 && frames.every((frame) =>
    box.left > frame.left - 1 && box.right < frame.right + 1 &&
    box.top > frame.top - 1 && box.bottom < frame.bottom + 1);
}
"""


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def resize(self, size):
        width, height, ratio = SIZES[size]
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": ratio,
            "mobile": False})

    def open(self, url, size="laptop"):
        self.driver.get("about:blank")
        self.resize(size)
        for log in ("browser", "performance"):
            self.driver.get_log(log)
        self.driver.get(url)

    def run(self, script, *arguments):
        return self.driver.execute_script(HELPERS + script, *arguments)

    def read(self, arch):
        return self.run("return read(arguments[0])", arch)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, *selectors):
        for selector in selectors:
            self.find(selector).click()

    def sees(self, selector):
        return self.run("return isSeen(all(arguments[0])[0])", selector)

    def swap_by_mouse(self):
        swap = self.find(".leads .swap")
        (swap if swap.is_displayed()
         else self.find(".panel:not(.leads) .lead")).click()

    def wait_for(self, condition):
        self.driver.execute_async_script(HELPERS + f"""
            const poll = () =>
              ({condition}) ? arguments[0]() : setTimeout(poll, 20);
            poll();""")

    def check_quiet(self):
        """No error, and no request but for the page itself."""
        assert self.driver.get_log("browser") == []
        events = (json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance"))
        asked = {event["params"]["request"]["url"] for event in events
                 if event["method"] == "Network.requestWillBeSent"}
        assert asked - {"data:,"} == {self.driver.current_url.split("#")[0]}


@contextlib.contextmanager
def start(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("--headless", "--disable-gpu", "--disable-quic",
                 "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync",
                 "--disable-smooth-scrolling", "--window-size=1400,1200",
                 f"--user-data-dir={profile}"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs",
                           {"browser": "ALL", "performance": "ALL"})
    service = Service(shutil.which("chromedriver") or "chromedriver")
    with webdriver.Chrome(service=service, options=options) as driver:
        driver.set_script_timeout(120)
        yield Browser(driver)
