// The stack: a heading for each frame, a row for each word, and an arrow for each link.

const SVG = "http://www.w3.org/2000/svg";

// Neighbouring arrows take turns in this many lanes, so that they do not run together.
const LANES = 2;

/**
 * Addresses on one stack differ only in their last digits.
 * @param {bigint} address
 */
const shortAddress = (address) => "…" + address.toString(16).slice(-4);

/** @param {StackRow} row @param {bigint} address */
const holds = (row, address) => address >= row.low && address < row.high;

/** @param {Frame} frame */
function frameNote(frame) {
  if (frame.kind === "signal") return "signal frame, made by the supervisor";
  if (frame.kind === "millicode") return "works on its caller's frame";
  return frame.size ? `${frame.size} bytes` : "has no frame";
}

/** @param {string} classes @param {string} name @param {string} note @returns {StackItem} */
function heading(classes, name, note) {
  return {
    key: [classes, name, note].join(),
    build: () => tableRow(`heading ${classes}`, { name, note }),
  };
}

/**
 * A frame's heading, and its return address if a register holds that.
 * @param {Frame[]} frames @param {number} number @returns {StackItem[]}
 */
function frameItems(frames, number) {
  const frame = frames[number];
  const name = `#${number} ${frame.name}${frame.passed && `(${frame.passed})`}`;
  const items = [heading(number ? "frame" : "frame running", name, frameNote(frame))];
  if (frame.returnRegister)
    items.push(heading("kind-return-address", "", `return address, in register ${frame.returnRegister} → ${frames[number + 1].place}`));
  return items.map((item) => ({ ...item, wanted: !number }));
}

/** @param {StackRow} row @param {string[]} pointers @param {number[]} reads */
function slotsRow(row, pointers, reads) {
  return tableRow(`slot kind-${row.style}${row.changed ? " changed" : ""}`, {
    pointers: pointers.length ? pointers.join(" ") + " →" : "",
    address: shortAddress(row.low),
    offset: (row.offset < 0 ? "" : "+") + row.offset,
    value: row.count > 1 ? `${row.count * Number(WORD)} bytes` : hex(row.value),
    label: [row.style === "stale" ? "stale: " : "", row.label, element("i", "meaning", row.meaning && ` → ${row.meaning}`)],
    marks: [row.changed ? changeMark() : "", ...reads.map((number) => element("b", "read", String(number)))],
  });
}

/** @param {Step} step @returns {StackItem[]} */
function stackItems(step) {
  const pointers = step.registers.filter((register) => register.isPointer);
  const sp = pointers.find(({ role }) => role === "stack pointer");
  const reads = (step.walk?.reads ?? []).map((read, at) => ({ ...read, number: at + 1 })).filter((read) => !read.name);
  const wordsRead = new Set(reads.map(({ address }) => address - (address % WORD)));
  const hidden = step.depth - step.frames.length;
  let frame = step.frames.length;

  const items = step.stack.flatMap((row) => {
    switch (row.kind) {
      case "frame":
        return frameItems(step.frames, --frame);
      case "save-area":
        return heading("aside save-area", "", `${row.count}-byte save area, for the functions that it calls`);
      case "gap":
        return heading("aside", "", `⋮ ${row.count} bytes are left out`);
      case "below-sp":
        return heading("aside", "", `below the stack pointer, ${hex(sp.value)}`);
      default: {
        const names = pointers.filter(({ value }) => holds(row, value)).map(({ name }) => name);
        const mayBeRead = row.count > 1 || wordsRead.has(row.low);
        const numbers = (mayBeRead ? reads : []).filter(({ address }) => holds(row, address)).map(({ number }) => number);
        return {
          key: [row.row, row.changed, names, "", numbers].join(),
          build: () => slotsRow(row, names, numbers),
          row,
          wanted: names.length > 0,
        };
      }
    }
  });
  if (hidden > 0) items.unshift(heading("aside", "", `${hidden} outer frames are beyond --max-stack`));
  if (!items.length) items.push(heading("aside", "", "the program is switching between stacks"));
  return items;
}

/** @param {string} stroke */
function arrow(stroke) {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", stroke);
  return path;
}

class StackView {
  /** @param {HTMLElement} pane */
  constructor(pane) {
    this.pane = pane;
    /** @type {HTMLElement} */
    this.rows = pane.querySelector(".rows");
    /** @type {SVGElement} */
    this.arrows = pane.querySelector(".arrows");
  }

  /** @param {StackItem[]} items */
  drawArrows(items) {
    const rows = /** @type {HTMLCollectionOf<HTMLElement>} */ (this.rows.children);
    /** @param {number} at */
    const middle = (at) => rows[at].offsetTop + rows[at].offsetHeight / 2;
    const rowAt = new Map(items.map(({ row }, at) => [row && row.low, at]));
    const top = items.findIndex(({ row }) => row);
    /** @param {bigint} value Just above the top word there is no row, so the arrow ends at that frame's heading. */
    const target = (value) => rowAt.get(value) ??
      (value === items[top].row.high ? top - 1 : items.findIndex(({ row }) => row && holds(row, value)));
    const links = items.flatMap(({ row }, at) => (row?.isLink && target(row.value) >= 0 ? [[at, target(row.value)]] : []));
    const width = this.arrows.clientWidth;
    const tip = width / 6;
    const strokes = links.map(([source, destination], at) => {
      const from = middle(source) - tip * 0.7;
      const to = middle(destination) + tip * 0.5;
      const lane = width * (0.55 + (0.35 * (at % LANES)) / (LANES - 1));
      const turn = Math.sign(to - from) * tip;
      return `M0 ${from}H${lane - tip}q${tip} 0 ${tip} ${turn}V${to - turn}q0 ${turn} ${-tip} ${turn}H1` +
        `m${tip} ${-tip * 0.7}L1 ${to}l${tip} ${tip * 0.7}`;
    });
    this.arrows.style.height = `${this.rows.offsetHeight}px`;
    update(this.arrows, strokes.map((key) => ({ key, build: () => arrow(key) })));
  }

  /** @param {Step} step */
  show(step) {
    const items = stackItems(step);
    update(this.rows, items);
    this.drawArrows(items);
    // Keep the stack's growing end in sight, and above all whatever has changed.
    for (const at of [items.findLastIndex((item) => item.wanted), items.findLastIndex(({ row }) => row?.changed)])
      reveal(this.pane, this.rows.children[at], 1);
  }
}
