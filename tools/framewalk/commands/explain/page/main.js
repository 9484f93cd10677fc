// One ISA leads: the keys and the slider step it. The other follows, by source line.

// Browsers refuse to change the address many times a second.
const LINK_DELAY_MS = 120;

class Panel {
  constructor(run, page) {
    this.run = run;
    this.alignment = new Alignment(run);
    this.index = run.focus;
    this.isSure = true;
    this.root = byId("panel").content.firstElementChild.cloneNode(true);
    this.root.id = run.arch;
    this.root.setAttribute("aria-label", run.arch);
    this.part("arch").textContent = run.arch;
    this.code = new CodeView(this.part("code"), run.texts);
    this.stack = new StackView(this.part("stack"));

    // Open on the last walker that has something to teach here, or anywhere.
    this.walker = Math.max(0, [(verdicts) => isFault(verdicts[run.focus]), (verdicts) => verdicts.some(isFault)]
      .map((test) => run.verdicts.findLastIndex(test)).find((at) => at >= 0) ?? 0);
    this.strips = run.walkers.map((name, walker) =>
      new Strip(name, run.verdicts[walker], () => page.choose(this, walker), (index) => page.go(index, this)));
    this.part("strips").append(...this.strips.map((strip) => strip.root));
    this.part("lead").onclick = () => page.choose(this, this.walker);
  }

  part(name) {
    return this.root.querySelector("." + name);
  }

  fault(direction) {
    return findFault(this.run.verdicts[this.walker], this.index, direction);
  }

  show(leader, allRegisters) {
    const step = (this.step = this.run.step(this.index, this.walker));
    const leads = this === leader;
    const astray = !leads && lineOf(step) !== lineOf(leader.run.outline[leader.index]);
    this.root.classList.toggle("leads", leads);
    this.root.dataset.step = step.number;
    this.part("where").replaceChildren(
      `step ${step.number} · `, element("code", "", step.place),
      step.position ? ` · ${step.position}` : "",
      step.inlined ? ` · in ${step.inlined}, inlined` : "",
      astray ? " · has no step on that line" : leads || this.isSure ? "" : " · may be another pass");
    this.part("lead").textContent = leads ? "Stepping" : "Following";
    this.part("lead").setAttribute("aria-pressed", leads);
    this.strips.forEach((strip, walker) => strip.show(this.index, walker === this.walker));
    showRegisters(this.part("registers"), step, allRegisters);
    showWalk(this.part("walk"), step);
    this.code.show(step);
    this.stack.show(step);
  }
}

class Page {
  constructor(data) {
    const runs = data.runs.map((packed) => new Run(data, packed)).filter((run) => run.last >= 0);
    document.title = `${data.program}: the stack at every instruction`;
    byId("program").textContent = data.program;
    for (const run of runs)
      byId("flags").append(element("dt", "", run.arch),
        element("dd", "", ...run.flags.split(" ").flatMap((word) => [element("span", "", word), " "])));
    this.source = new SourceView(data.files, runs, (line) => this.goToLine(line));
    this.panels = runs.map((run) => new Panel(run, this));
    this.leader = this.panels[0];
    this.allRegisters = false;
    document.querySelector("main").append(...this.panels.map((panel) => panel.root));
    document.body.className = runs.length > 1 ? "two" : "one";
    this.listen();
    this.followLink();
  }

  show() {
    const { run, index } = this.leader;
    for (const panel of this.panels) panel.show(this.leader, this.allRegisters);
    const step = this.leader.step;
    this.source.show(step);
    Object.assign(byId("slider"), { max: run.last, value: index });
    byId("slider").setAttribute("aria-valuetext", `step ${step.number}`);
    Object.assign(byId("number"), { min: run.outline[0].number, max: run.outline[run.last].number, value: step.number });
    byId("fault-back").setAttribute("aria-disabled", this.leader.fault(-1) < 0);
    byId("fault-forward").setAttribute("aria-disabled", this.leader.fault(1) < 0);
    byId("copy").textContent = "Copy link";
    byId("spoken").textContent = `${run.arch}, step ${step.number}, ${step.place}, line ${step.line}`;
  }

  changed() {
    this.show();
    clearTimeout(this.linkTimer);
    this.linkTimer = setTimeout(() => this.writeLink(), LINK_DELAY_MS);
  }

  place(index, leader) {
    this.leader = leader;
    leader.index = Math.max(0, Math.min(index, leader.run.last));
    for (const panel of this.panels)
      if (panel !== leader) Object.assign(panel, leader.alignment.match(leader.index, panel.alignment));
  }

  go(index, leader = this.leader) {
    this.place(index, leader);
    this.changed();
  }

  choose(panel, walker) {
    panel.walker = walker;
    this.leader = panel;
    this.changed();
  }

  goToFault(direction) {
    const index = this.leader.fault(direction);
    if (index >= 0) this.go(index);
  }

  // The first steps of the leader's visits to source lines.
  lineStarts() {
    const outline = this.leader.run.outline;
    return [...outline.keys()].filter((at) => !at || lineOf(outline[at]) !== lineOf(outline[at - 1]));
  }

  stepLine(direction) {
    const { index, run } = this.leader;
    const starts = this.lineStarts();
    this.go(direction > 0 ? starts.find((at) => at > index) ?? run.last : starts.findLast((at) => at < index) ?? 0);
  }

  goToLine(line) {
    const { index, run } = this.leader;
    const visits = this.lineStarts().filter((at) => lineOf(run.outline[at]) === line);
    const other = this.nextPanel();
    if (visits.length) this.go(visits.find((at) => at > index) ?? visits[0]);
    else this.go(other.run.outline.findIndex((site) => lineOf(site) === line), other);
  }

  nextPanel() {
    return this.panels[(this.panels.indexOf(this.leader) + 1) % this.panels.length];
  }

  // The step with that number, or the nearest one that the page has.
  indexOf(number, run) {
    const index = run.outline.findIndex((site) => site.number >= number);
    return index < 0 ? run.last : index;
  }

  writeLink() {
    const { run, step, walker } = this.leader;
    history.replaceState(null, "", "#" + new URLSearchParams({ arch: run.arch, step: step.number, walker: run.walkers[walker] }));
  }

  followLink() {
    const link = new URLSearchParams(location.hash.slice(1));
    const leader = this.panels.find((panel) => panel.run.arch === link.get("arch")) ?? this.panels[0];
    const number = parseInt(link.get("step"), 10);
    for (const panel of this.panels)
      if (panel.run.walkers.includes(link.get("walker"))) panel.walker = panel.run.walkers.indexOf(link.get("walker"));
    this.place(Number.isNaN(number) ? leader.run.focus : this.indexOf(number, leader.run), leader);
    // Where the command stopped both ISAs on one line, they need no aligning.
    const focusLine = ({ run }) => lineOf(run.outline[run.focus]);
    if (leader.index === leader.run.focus && this.panels.every((panel) => focusLine(panel) === focusLine(leader)))
      for (const panel of this.panels) panel.index = panel.run.focus;
    this.show();
  }

  async copyLink() {
    this.writeLink();
    try {
      await navigator.clipboard.writeText(location.href);
      byId("copy").textContent = "Copied";
    } catch {
      prompt("The link to this step:", location.href);
    }
  }

  onKey(event) {
    const move = (direction) => (event.shiftKey ? this.stepLine(direction) : this.go(this.leader.index + direction));
    const action = {
      arrowleft: () => move(-1),
      arrowright: () => move(1),
      home: () => this.go(0),
      end: () => this.go(this.leader.run.last),
      p: () => this.goToFault(-1),
      n: () => this.goToFault(1),
      w: () => this.choose(this.leader, (this.leader.walker + 1) % this.leader.run.walkers.length),
      i: () => this.choose(this.nextPanel(), this.nextPanel().walker),
      r: () => {
        this.allRegisters = !this.allRegisters;
        this.show();
      },
      "?": () => byId("help").showModal(),
    }[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.altKey || event.metaKey || event.target === byId("number") || byId("help").open) return;
    event.preventDefault();
    action();
  }

  listen() {
    byId("back").onclick = () => this.go(this.leader.index - 1);
    byId("forward").onclick = () => this.go(this.leader.index + 1);
    byId("line-back").onclick = () => this.stepLine(-1);
    byId("line-forward").onclick = () => this.stepLine(1);
    byId("fault-back").onclick = () => this.goToFault(-1);
    byId("fault-forward").onclick = () => this.goToFault(1);
    byId("slider").oninput = (event) => this.go(Number(event.target.value));
    byId("number").onchange = (event) => this.go(this.indexOf(Number(event.target.value), this.leader.run));
    byId("copy").onclick = () => this.copyLink();
    byId("help-open").onclick = () => byId("help").showModal();
    addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("hashchange", () => this.followLink());
    addEventListener("resize", () => this.show());
  }
}

new Page(JSON.parse(byId("data").textContent));
