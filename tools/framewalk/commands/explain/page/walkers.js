// The walkers: a strip for each over the whole run, and the chosen one's walk at this step.

/** @param {string} verdict */
const isFault = (verdict) => verdict !== "exact" && verdict !== UNJUDGED;

/**
 * The first step of the nearest stretch of faults in that direction, or -1.
 * @param {string[]} verdicts @param {number} index @param {number} direction
 */
function findFault(verdicts, index, direction) {
  for (let at = index + direction; at >= 0 && at < verdicts.length; at += direction)
    if (isFault(verdicts[at]) && !(at > 0 && verdicts[at - 1] === verdicts[at])) return at;
  return -1;
}

class Strip {
  /** @param {string} name @param {string[]} verdicts @param {() => void} choose @param {(index: number) => void} goTo */
  constructor(name, verdicts, choose, goTo) {
    const faults = verdicts.filter(isFault).length;
    this.verdicts = verdicts;
    this.button = element("button", "walker", name);
    this.button.onclick = choose;
    this.verdict = element("span");
    this.canvas = withRole("img", element("canvas"));
    this.canvas.setAttribute("aria-label", `${name} is wrong at ${faults} of ${verdicts.length} steps`);
    this.canvas.onclick = (event) => goTo(Math.floor((event.offsetX / this.canvas.clientWidth) * verdicts.length));
    this.needle = element("span", "needle");
    this.root = element("div", "strip", this.button, this.verdict,
      element("span", "track", this.canvas, this.needle), element("span", "faults", `${faults} ✗`));
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  // Where one column holds many steps, its bar's height shows how many are faults.
  draw() {
    const canvas = this.canvas;
    const width = (canvas.width = Math.round(canvas.clientWidth * devicePixelRatio));
    const height = (canvas.height = Math.round(canvas.clientHeight * devicePixelRatio));
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const [right, wrong] = ["--right", "--wrong"].map((name) => style.getPropertyValue(name));
    /** @param {number} x */
    const stepAt = (x) => Math.floor((x / width) * this.verdicts.length);
    for (let x = 0; x < width; x++) {
      const held = this.verdicts.slice(stepAt(x), Math.max(stepAt(x + 1), stepAt(x) + 1));
      const share = held.filter(isFault).length / held.length;
      const bar = Math.round(height * (share ? 0.3 + 0.7 * share : held.includes("exact") ? 0.15 : 0));
      pen.fillStyle = share ? wrong : right;
      pen.fillRect(x, height - bar, 1, bar);
    }
  }

  /** @param {number} index @param {boolean} chosen */
  show(index, chosen) {
    const verdict = this.verdicts[index];
    setState(this.button, "pressed", chosen);
    this.verdict.className = isFault(verdict) ? "wrong" : verdict === UNJUDGED ? "" : "right";
    this.verdict.textContent = `${isFault(verdict) ? "✗" : verdict === UNJUDGED ? "–" : "✓"} ${verdict}`;
    this.needle.style.left = `${(100 * (index + 0.5)) / this.verdicts.length}%`;
  }
}

/** @param {Entry | undefined} entry @param {string} text @param {string} classes @returns {Item} */
function chainCell(entry, text, classes) {
  return {
    key: [text, entry?.address, classes].join(),
    build: () => {
      const cell = element("td", classes, element("span", "", text));
      if (entry) cell.dataset.address = hex(entry.address);
      return cell;
    },
  };
}

/** @param {HTMLElement} pane @param {Pair[]} pairs */
function showChains(pane, pairs) {
  const first = pairs.findIndex(({ found, real }) => found?.address !== real?.address);
  /** @param {number} at */
  const column = (at) => (at === first ? "first" : "");
  const rows = {
    found: pairs.map(({ found, real }, at) => (found?.address === real?.address
      ? chainCell(found, found.place, "") : chainCell(found, `✗ ${found?.place ?? "missing"}`, `wrong ${column(at)}`))),
    truth: pairs.map(({ real, frame }, at) => chainCell(real, real ? `#${frame} ${real.place}` : "–", column(at))),
  };
  for (const [title, cells] of Object.entries(rows))
    update(pane.querySelector("." + title),
      [{ key: title, build: () => Object.assign(element("th", "", title), { scope: "row" }) }, ...cells]);
}

/**
 * Scrolls to the first difference, and to a little of what follows it.
 * @param {HTMLElement} pane
 */
function revealDifference(pane) {
  const cell = /** @type {HTMLElement} */ (pane.querySelector("td.wrong"));
  pane.scrollLeft = cell ? cell.offsetLeft + cell.offsetWidth + pane.clientWidth / 10 - pane.clientWidth : 0;
}

/** @param {Element} list @param {Walk | null} walk */
function showReads(list, walk) {
  /** @param {string} key @param {() => (Node | string)[]} contents */
  const item = (key, contents) => ({ key, build: () => withRole("listitem", element("div", "", ...contents())) });
  const items = (walk?.reads ?? []).map((read, at) => {
    const outcome = read.isWord ? `= ${hex(read.value)}` : "";
    const text = ` ${read.name || `[${hex(read.address)}]`} ${outcome} `;
    return item([at, text, read.label].join(), () => [element("b", "read", String(at + 1)), element("code", "", text), read.label]);
  });
  if (walk?.omitted) items.push(item(String(walk.omitted), () => [`and ${walk.omitted} more`]));
  update(list, items);
}

/** @param {Element} line @param {Walk | null} walk */
function showReason(line, walk) {
  line.replaceChildren(...(walk
    ? [element("b", isFault(walk.verdict) ? "wrong" : "right", `${walk.name}: ${walk.verdict}. `),
       walk.why || (walk.stop === "end" ? "Its chain is the truth, and it knows that it is whole." : "Its chain is the truth.")]
    : ["No walker is judged here, in the middle of a switch between stacks."]));
}
