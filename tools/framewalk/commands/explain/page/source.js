// The source. In code that has none, it shows the line of the nearest caller that has.

class SourceView {
  /** @param {SourceFile[]} files @param {Run[]} runs @param {(line: string) => void} goToLine */
  constructor(files, runs, goToLine) {
    this.files = files;
    this.pane = byId("source");
    this.chooser = /** @type {HTMLSelectElement} */ (byId("file"));
    this.ran = new Set(runs.flatMap((run) => run.outline.map(lineOf)));
    this.goToLine = goToLine;
    /** @type {Map<number, HTMLElement>} */
    this.lines = new Map();
    this.file = -1;
    /** @type {SourceLine | undefined} */
    this.current = undefined;

    const readable = [...files.keys()].filter((file) => Object.keys(files[file].lines).length);
    const names = readable.map((file) => files[file].name.split("/").at(-1));
    this.chooser.append(...readable.map((file, at) =>
      new Option(names.indexOf(names[at]) === names.lastIndexOf(names[at]) ? names[at] : files[file].name, String(file))));
    this.chooser.hidden = !readable.length;
    this.chooser.onchange = () => this.open(Number(this.chooser.value));
    this.pane.onkeydown = (event) => this.onKey(event);
    if (readable.length) this.open(readable[0]);
  }

  /** @param {SourceLine} place @param {string} text */
  line(place, text) {
    const made = element("div", "line", element("span", "number", String(place.line)), element("span", "text", text));
    made.tabIndex = -1;
    if (this.ran.has(lineOf(place))) {
      withRole("button", made).classList.add("ran");
      made.onclick = () => this.goToLine(lineOf(place));
    }
    return made;
  }

  /** @param {number} file */
  open(file) {
    if (file !== this.file) {
      if (this.pane.contains(document.activeElement)) this.pane.focus();
      this.file = file;
      this.chooser.value = String(file);
      byId("file-name").textContent = this.chooser.selectedOptions[0].text;
      this.lines.clear();
      this.pane.replaceChildren();
      for (const [key, text] of Object.entries(this.files[file].lines)) {
        const line = Number(key);
        if (line > 1 && !this.lines.has(line - 1)) this.pane.append(element("div", "gap", "⋮"));
        this.lines.set(line, this.pane.appendChild(this.line({ file, line }, text)));
      }
    }
    const line = this.current?.file === file ? this.lines.get(this.current.line) : undefined;
    markCurrent(this.pane, line);
    reveal(this.pane, line, 8);
  }

  /** @param {Step} step @param {Run} run */
  show(step, run) {
    const isHere = run.hasSource(step);
    const caller = isHere ? undefined : step.frames.find((frame) => run.hasSource(frame));
    const wanted = this.files[step.file]?.name.split("/").at(-1);
    this.current = isHere ? step : caller;
    this.pane.classList.toggle("calling", !isHere);
    byId("absence").textContent = isHere ? "" : `No source ${wanted ? `for ${wanted}` : "here"}.${caller ? " ▷ marks the call." : ""}`;
    this.open(this.current?.file ?? this.file);
  }

  /**
   * Up and Down move from line to line, and Enter picks one.
   * @param {KeyboardEvent} event
   */
  onKey(event) {
    const lines = [...this.lines.values()];
    const at = lines.findIndex((line) => line === event.target);
    const from = at >= 0 ? at : lines.findIndex((line) => line.hasAttribute("aria-current"));
    if (event.key === "Enter") lines[from]?.click();
    else if (event.key === "ArrowDown") lines[from + 1]?.focus();
    else if (event.key === "ArrowUp") lines[from - 1]?.focus();
    else return;
    event.preventDefault();
  }
}
