// The walkers: a strip for each over the whole run, and the chosen one's walk at this step.

const isFault = (verdict) => verdict !== "exact" && verdict !== UNJUDGED;

// The first step of the nearest stretch of faults in that direction, or -1.
function findFault(verdicts, index, direction) {
  for (let at = index + direction; at >= 0 && at < verdicts.length; at += direction)
    if (isFault(verdicts[at]) && !(at > 0 && verdicts[at - 1] === verdicts[at])) return at;
  return -1;
}

class Strip {
  constructor(name, verdicts, choose, goTo) {
    this.verdicts = verdicts;
    this.button = element("button", "walker", name);
    this.button.onclick = choose;
    this.verdict = element("span");
    this.canvas = withRole("img", element("canvas"));
    this.needle = element("span", "needle");
    this.root = element("div", "strip", this.button, this.verdict, element("span", "track", this.canvas, this.needle));

    const faults = verdicts.filter(isFault).length;
    this.canvas.title = `${name} is wrong at ${faults} of ${verdicts.length} steps`;
    this.canvas.setAttribute("aria-label", this.canvas.title);
    this.canvas.onclick = (event) => {
      choose();
      goTo(Math.floor((event.offsetX / this.canvas.clientWidth) * verdicts.length));
    };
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
    const stepAt = (x) => Math.floor((x / width) * this.verdicts.length);
    for (let x = 0; x < width; x++) {
      const held = this.verdicts.slice(stepAt(x), Math.max(stepAt(x + 1), stepAt(x) + 1));
      const share = held.filter(isFault).length / held.length;
      const bar = Math.round(height * (share ? 0.3 + 0.7 * share : held.includes("exact") ? 0.15 : 0));
      pen.fillStyle = share ? wrong : right;
      pen.fillRect(x, height - bar, 1, bar);
    }
  }

  show(index, chosen) {
    const verdict = this.verdicts[index];
    this.button.setAttribute("aria-pressed", chosen);
    this.verdict.className = isFault(verdict) ? "wrong" : verdict === UNJUDGED ? "" : "right";
    this.verdict.textContent = `${isFault(verdict) ? "✗" : verdict === UNJUDGED ? "–" : "✓"} ${verdict}`;
    this.needle.style.left = `${(100 * (index + 0.5)) / this.verdicts.length}%`;
  }
}

// Pairs the entries, so that one that is missing or extra shows as one gap.
function lineUp(chain, truth) {
  const pairs = [];
  const occurs = (list, from, entry) => list.slice(from).some((each) => each.address === entry.address);
  for (let c = 0, t = 0; c < chain.length || t < truth.length; ) {
    let [found, real] = [chain[c], truth[t]];
    if (found && real && found.address !== real.address) {
      const surplus = chain.length - c - (truth.length - t);
      if (surplus < 0 && occurs(truth, t, found)) found = undefined;
      else if (surplus > 0 && occurs(chain, c, real)) real = undefined;
    }
    pairs.push({ found, real, differs: found?.address !== real?.address });
    if (found) c++;
    if (real) t++;
  }
  return pairs;
}

function chainCell(entry, isWrong) {
  const text = isWrong ? `✗ ${entry?.place ?? "missing"}` : entry?.place ?? "–";
  return {
    key: [text, entry?.address].join(),
    build: () => Object.assign(element("td", isWrong ? "wrong" : "", text), entry && { title: hex(entry.address) }),
  };
}

function showChain(row, title, cells) {
  update(row, [{ key: title, build: () => Object.assign(element("th", "", title), { scope: "row" }) }, ...cells]);
}

function readItem(read, at) {
  const source = read.name || `[${hex(read.address)}]`;
  const outcome = read.failed ? "cannot be read" : read.isWord ? `= ${hex(read.value)}` : "";
  return {
    key: [at, source, outcome, read.label].join(),
    build: () => withRole("listitem", element("div", "",
      element("b", "read", at + 1), element("code", "", ` ${source} ${outcome} `), read.label)),
  };
}

function showWalk(pane, step) {
  const walk = step.walk;
  const pairs = lineUp(walk?.chain ?? [], step.frames);
  const reads = (walk?.reads ?? []).map(readItem);
  if (walk?.omitted)
    reads.push({ key: walk.omitted, build: () => withRole("listitem", element("div", "", `and ${walk.omitted} more`)) });

  pane.querySelector(".why").replaceChildren(...(walk
    ? [element("b", isFault(walk.verdict) ? "wrong" : "right", `${walk.name}: ${walk.verdict}. `),
       walk.why || (walk.stop === "end" ? "Its chain is the truth, and it knows that it is whole." : "Its chain is the truth.")]
    : ["No walker is judged here, in the middle of a switch between stacks."]));
  pane.querySelector(".chains").hidden = !walk;
  showChain(pane.querySelector(".found"), "found", pairs.map((pair) => chainCell(pair.found, pair.differs)));
  showChain(pane.querySelector(".truth"), "truth", pairs.map((pair) => chainCell(pair.real, false)));
  update(pane.querySelector(".reads"), reads);
}
