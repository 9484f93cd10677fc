// The disassembly and the registers.

// Of more changed registers than this, the line that sums them up has only the names.
const CHANGES_WITH_VALUES = 2;

const LONGEST_INSTRUCTION = 6;

class CodeView {
  /** @param {HTMLElement} pane @param {string[]} texts */
  constructor(pane, texts) {
    this.pane = pane;
    this.texts = texts;
    /** @type {Listing | undefined} */
    this.listing = undefined;
    /** @type {Map<number, HTMLElement>} */
    this.lines = new Map();
  }

  /** @param {Listing} listing */
  open(listing) {
    this.listing = listing;
    this.lines = new Map(listing.code.sort(([one], [other]) => one - other).map(([offset, text]) => [
      offset,
      element("div", "line", element("span", "number", "+" + hex(offset)), element("span", "text", this.texts[text])),
    ]));
    this.pane.replaceChildren();
    if (shorten(listing.name) !== listing.name) this.pane.append(element("div", "gap", listing.name));
    let last = Infinity;
    for (const [offset, line] of this.lines) {
      if (offset - last > LONGEST_INSTRUCTION) this.pane.append(element("div", "gap", "⋮"));
      this.pane.append(line);
      last = offset;
    }
  }

  /**
   * Returns the current instruction.
   * @param {Step} step
   */
  show(step) {
    if (step.function !== this.listing) this.open(step.function);
    const line = this.lines.get(step.offset);
    markCurrent(this.pane, line);
    return line?.lastChild.textContent ?? "unknown";
  }

  reveal() {
    reveal(this.pane, this.pane.querySelector("[aria-current]"), 3);
  }
}

/** @param {Element} table @param {Step} step @param {boolean} all */
function showRegisters(table, step, all) {
  const shown = step.registers.filter((register) => all || register.matters || register.changed);
  update(table, shown.map(({ name, value, changed, role, meaning }, at) => {
    const label = at ? [role, meaning].filter(Boolean).join(": ") : meaning;
    const kind = role === "return address" ? " kind-return-address" : "";
    return {
      key: [name, value, changed, label].join(),
      build: () => tableRow(`register${kind}${changed ? " changed" : ""}`,
        { mark: changed ? changeMark() : "", name, value: hex(value), label }),
    };
  }));
}

/** @param {Element} line @param {Step} step */
function showChanges(line, step) {
  const changed = step.registers.filter((register) => register.changed);
  const texts = changed.map(({ name, value }) => (changed.length > CHANGES_WITH_VALUES ? name : `${name} = ${hex(value)}`));
  line.classList.toggle("changed", changed.length > 0);
  line.replaceChildren(...(changed.length ? [changeMark(), " " + texts.join(", ")] : []));
}
