// The source, the disassembly and the registers.

const TAB_SIZE = 4;

class SourceView {
  constructor(files, runs, goToLine) {
    this.files = files;
    this.pane = byId("source");
    this.pane.style.tabSize = TAB_SIZE;
    this.ran = new Set(runs.flatMap((run) => run.outline.map(lineOf)));
    this.goToLine = goToLine;
  }

  line(file, line, text) {
    const made = element("div", "line", element("span", "number", line), element("span", "text", text));
    if (this.ran.has(lineOf({ file, line }))) {
      made.classList.add("ran");
      made.onclick = () => this.goToLine(lineOf({ file, line }));
    }
    return made;
  }

  open(file) {
    const { name = "No source line", lines = {} } = this.files[file] ?? {};
    const absence = file < 0 ? "This code has no debugging information." : "This file could not be read.";
    this.file = file;
    this.lines = new Map();
    byId("file").textContent = name;
    this.pane.replaceChildren();
    for (const [key, text] of Object.entries(lines)) {
      const line = Number(key);
      if (line > 1 && !this.lines.has(line - 1)) this.pane.append(element("div", "gap", "⋮"));
      this.lines.set(line, this.pane.appendChild(this.line(file, line, text)));
    }
    if (!this.lines.size) this.pane.append(element("p", "note", absence));
  }

  show(step) {
    if (step.file !== this.file) this.open(step.file);
    const line = this.lines.get(step.line);
    markCurrent(this.pane, line);
    if (line) reveal(this.pane, line, 8);
  }
}

class CodeView {
  constructor(pane, texts) {
    this.pane = pane;
    this.texts = texts;
  }

  open(listing) {
    this.listing = listing;
    this.lines = new Map(listing.code.map(([offset, text]) => [
      offset,
      element("div", "line", element("span", "number", "+" + hex(offset)), element("span", "text", this.texts[text])),
    ]));
    this.pane.replaceChildren();
    for (const line of this.lines.values()) this.pane.append(line);
  }

  show(step) {
    if (step.function !== this.listing) this.open(step.function);
    const line = this.lines.get(step.offset);
    markCurrent(this.pane, line);
    if (line) reveal(this.pane, line, 3);
  }
}

function showRegisters(pane, step, all) {
  const shown = step.registers.filter((register) => all || register.matters || register.changed);
  // The pc, which comes first, changes at every step.
  shown[0].changed = false;
  const notes = ({ role, meaning }) => meaning || role;
  update(pane, shown.map((register) => ({
    key: [register.name, register.value, register.changed, notes(register)].join(),
    build: () => Object.assign(tableRow(register.changed ? "register changed" : "register", {
      mark: register.changed ? changeMark() : "",
      name: register.name,
      value: hex(register.value),
      label: notes(register),
    }), { title: [register.role, register.meaning].filter(Boolean).join(": ") }),
  })));
}

function changeMark() {
  const mark = withRole("img", element("span", "", "●"));
  mark.setAttribute("aria-label", "just changed");
  return mark;
}
