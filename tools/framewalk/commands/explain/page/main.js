// One ISA leads: the keys and the slider step it. The other follows, by source line.

class Page {
  /** @param {PageData} data */
  constructor(data) {
    data.texts = data.texts.map(shorten);
    const runs = data.runs.map((packed) => new Run(data, packed)).filter((run) => run.last >= 0);
    document.title = `${data.program}: the stack at every instruction`;
    byId("program").textContent = data.program;
    for (const run of runs)
      document.querySelector(".flags").append(element("dt", "", run.arch),
        element("dd", "", ...run.flags.split(" ").flatMap((word) => [element("span", "", word), " "])));
    byId("help-key").append(...[...document.querySelectorAll(".legend, .flags")].map((part) => part.cloneNode(true)));
    this.source = new SourceView(data.files, runs, (line) => this.goToLine(line));
    /** @type {Panel[]} */
    this.panels = runs.map((run) => new Panel(run, this));
    this.leader = this.panels[0];
    this.allRegisters = false;
    /** @type {Map<string, number[]>} How far the visible panes were scrolled when each step was left, with which file open. */
    this.scrolled = new Map();
    this.shown = "";
    /** @type {Link} */
    this.link = new Link(this);
    this.panels.forEach((panel, at) => (panel.part("swap").textContent = `⇄ ${runs.at(at - 1).arch}`));
    document.querySelector("main").append(...this.panels.map((panel) => panel.root));
    document.body.className = runs.length > 1 ? "two" : "one";
    listen(this);
    this.link.follow();
  }

  // With one ISA, it is the leader.
  get follower() {
    return this.panels.at(this.panels.indexOf(this.leader) - 1);
  }

  /** @param {boolean} returns to a step, and so to where its panes were scrolled */
  show(returns) {
    const panes = [...document.querySelectorAll("#source, .stack, .reads")];
    const { run } = this.leader;
    this.scrolled.set(`${this.shown} ${this.source.file}`, panes.map((pane) => (pane.clientHeight ? pane.scrollTop : undefined)));
    this.shown = [run.arch, ...this.panels.map((panel) => panel.index)].join();

    const steps = this.panels.map((panel) => panel.show(panel === this.leader, this.allRegisters));
    const step = steps[this.panels.indexOf(this.leader)];
    this.source.show(step, run);
    showControls(this);
    byId("spoken").textContent = `${run.arch}, step ${step.number}, ${step.place}, line ${step.line}`;
    if (returns) this.scrolled.get(`${this.shown} ${this.source.file}`)?.forEach((top, at) => (panes[at].scrollTop = top ?? panes[at].scrollTop));
  }

  /** @param {number} index @param {Panel} leader */
  place(index, leader) {
    this.leader = leader;
    leader.index = Math.max(0, Math.min(index, leader.run.last));
    leader.doubt = "";
    if (this.follower !== leader) this.placeFollower(undefined);
  }

  /** @param {number | undefined} index that a link gives */
  placeFollower(index) {
    const { leader, follower } = this;
    const match = leader.alignment.match(leader.index, follower.alignment);
    // Where the command stopped both ISAs on one line, they need no aligning.
    if (leader.index === leader.run.focus &&
        lineOf(leader.run.outline[leader.index]) === lineOf(follower.run.outline[follower.run.focus]))
      match.index = follower.run.focus;
    Object.assign(follower, match);
    if (index === undefined || index === match.index) return;

    // The two may have changed roles since they were aligned.
    const reverse = follower.alignment.match(index, leader.alignment);
    Object.assign(follower, { index, doubt: reverse.index === leader.index ? "" : ANOTHER_PASS });
    if (reverse.index === leader.index) leader.doubt = reverse.doubt;
  }

  /** @param {number} index */
  go(index, leader = this.leader) {
    const isBack = leader === this.leader && index < leader.index;
    this.place(index, leader);
    this.show(isBack);
    this.link.writeSoon();
  }

  /** @param {number} index */
  jump(index, leader = this.leader, walker = leader.walker) {
    this.link.record(() => {
      leader.walker = walker;
      this.go(index, leader);
    });
  }

  /** @param {Panel} panel @param {number} walker */
  choose(panel, walker) {
    panel.walker = walker;
    const stays = panel === this.leader;
    this.leader = panel;
    this.show(stays);
    this.link.writeSoon();
  }

  swap() {
    const hadFocus = document.activeElement === this.leader.part("swap");
    this.choose(this.follower, this.follower.walker);
    if (hadFocus) this.leader.part("swap").focus();
  }

  toggleRegisters() {
    this.allRegisters = !this.allRegisters;
    this.choose(this.leader, this.leader.walker);
  }

  /** @param {number} direction */
  goToFault(direction) {
    const index = this.leader.fault(direction);
    if (index >= 0) this.jump(index);
  }

  // The first steps of the leader's visits to source lines.
  lineStarts() {
    const outline = this.leader.run.outline;
    return [...outline.keys()].filter((at) => !at || lineOf(outline[at]) !== lineOf(outline[at - 1]));
  }

  /**
   * It passes over code that has no source, unless all of it has none.
   * @param {number} direction
   */
  stepLine(direction) {
    const { index, run } = this.leader;
    const all = this.lineStarts();
    const shown = all.filter((at) => run.hasSource(run.outline[at]));
    const starts = shown.length ? shown : all;
    this.go(direction > 0 ? starts.find((at) => at > index) ?? run.last : starts.findLast((at) => at < index) ?? 0);
  }

  /** @param {string} line */
  goToLine(line) {
    const { index, run } = this.leader;
    const visits = this.lineStarts().filter((at) => lineOf(run.outline[at]) === line);
    if (visits.length) this.jump(visits.find((at) => at > index) ?? visits[0]);
    else this.jump(this.follower.run.outline.findIndex((site) => lineOf(site) === line), this.follower);
  }
}

new Page(JSON.parse(byId("data").textContent));
