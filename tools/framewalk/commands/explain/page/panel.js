// One ISA's half of the page.

class Panel {
  /** @param {Run} run @param {Page} page */
  constructor(run, page) {
    this.run = run;
    this.alignment = new Alignment(run);
    this.index = run.focus;
    // Why this step may not match the other panel's, if it was found by following.
    this.doubt = "";
    const template = /** @type {HTMLTemplateElement} */ (byId("panel"));
    this.root = /** @type {HTMLElement} */ (template.content.firstElementChild.cloneNode(true));
    this.root.id = run.arch;
    this.root.setAttribute("aria-label", run.arch);
    this.part("arch").textContent = run.arch;
    this.code = new CodeView(this.part("code"), run.texts);
    this.stack = new StackView(this.part("stack"));

    // Open on the last walker that has something to teach here, or anywhere.
    const here = run.verdicts.findLastIndex((verdicts) => isFault(verdicts[run.focus]));
    this.firstWalker = Math.max(0, here >= 0 ? here : run.verdicts.findLastIndex((verdicts) => verdicts.some(isFault)));
    this.walker = this.firstWalker;
    this.strips = run.walkers.map((name, walker) =>
      new Strip(name, run.verdicts[walker], () => page.choose(this, walker), (index) => page.jump(index, this, walker)));
    this.part("strips").append(...this.strips.map((strip) => strip.root));
    this.part("lead").onclick = () => page.choose(this, this.walker);
    this.part("swap").onclick = () => page.swap();
    this.part("all").onclick = () => page.toggleRegisters();
  }

  /** @param {string} name @returns {HTMLElement} */
  part(name) {
    return this.root.querySelector("." + name);
  }

  /** @param {number} direction */
  fault(direction) {
    return findFault(this.run.verdicts[this.walker] ?? [], this.index, direction);
  }

  /** @param {Step} step @param {boolean} leads */
  showTitle(step, leads) {
    const ending = this.run.goesOn ? `The run goes on: explain --from ${step.number + 1} writes the next steps.`
      : this.run.fault && `The run ends here: ${shorten(this.run.fault)}.`;
    this.root.classList.toggle("leads", leads);
    this.part("where").replaceChildren(
      `step ${step.number} · `, step.thread ? `thread ${step.thread} · ` : "",
      element("code", "", step.place), step.function.library,
      step.position ? ` · ${step.position}` : "",
      step.inlined ? ` · in ${step.inlined}, inlined` : "");
    this.part("doubt").textContent = this.doubt && `⚠ ${this.doubt}`;
    this.part("rest").textContent = leads && this.index === this.run.last ? ending : "";
    this.part("lead").textContent = leads ? "Stepping" : "Following";
    setState(this.part("lead"), "pressed", leads);
  }

  /** @param {boolean} leads @param {boolean} allRegisters */
  show(leads, allRegisters) {
    const step = this.run.step(this.index, this.walker);
    this.showTitle(step, leads);
    this.strips.forEach((strip, walker) => strip.show(this.index, walker === this.walker));
    setState(this.part("all"), "pressed", allRegisters);
    showRegisters(this.part("table"), step, allRegisters);
    showChanges(this.part("changes"), step);
    this.part("instruction").textContent = `▶ ${this.code.show(step)}`;
    showReason(this.part("why"), step.walk);
    showChains(this.part("chains"), step.walk?.pairs ?? []);
    showReads(this.part("reads"), step.walk);

    // Scrolling comes last, when the panes have their sizes.
    this.stack.show(step);
    this.reveal();
    return step;
  }

  reveal() {
    this.code.reveal();
    for (const row of [...this.root.querySelectorAll(".register.changed")].reverse()) reveal(this.part("registers"), row, 0);
    revealDifference(this.part("chains"));
  }
}
