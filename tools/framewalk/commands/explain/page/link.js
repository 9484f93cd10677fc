// The address bar names what both panels show, so that links, Back and Forward restore it.

// Browsers refuse to change the address many times a second.
const LINK_DELAY_MS = 120;

class Link {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.timer = 0;
  }

  toString() {
    const { leader, follower, allRegisters } = this.page;
    const link = new URLSearchParams({ arch: leader.run.arch });
    for (const panel of new Set([leader, follower])) {
      const prefix = panel === leader ? "" : "other-";
      link.set(`${prefix}step`, String(panel.run.outline[panel.index].number));
      link.set(`${prefix}walker`, panel.run.walkers[panel.walker] ?? "");
    }
    if (allRegisters) link.set("registers", "all");
    return `#${link}`;
  }

  write() {
    clearTimeout(this.timer);
    history.replaceState(null, "", String(this));
  }

  writeSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write(), LINK_DELAY_MS);
  }

  /**
   * Makes a change that Back undoes.
   * @param {() => void} change
   */
  record(change) {
    this.write();
    change();
    if (String(this) !== location.hash) history.pushState(null, "", String(this));
  }

  follow() {
    const page = this.page;
    const link = new URLSearchParams(location.hash.slice(1));
    /** @param {string} key @param {Run} run */
    const indexIn = (key, run) => (/^\d+$/.test(link.get(key)) ? run.indexOf(Number(link.get(key))) : undefined);
    const leader = page.panels.find((panel) => panel.run.arch === link.get("arch")) ?? page.panels[0];
    clearTimeout(this.timer);
    page.allRegisters = link.get("registers") === "all";
    for (const panel of page.panels) {
      const walker = panel.run.walkers.indexOf((panel !== leader && link.get("other-walker")) || link.get("walker"));
      panel.walker = walker < 0 ? panel.firstWalker : walker;
    }
    page.place(indexIn("step", leader.run) ?? leader.run.focus, leader);
    if (page.follower !== leader) page.placeFollower(indexIn("other-step", page.follower.run));
    page.show(true);
  }

  async copy() {
    this.write();
    try {
      await navigator.clipboard.writeText(location.href);
      byId("copy").textContent = "Copied";
    } catch {
      prompt("The link to this step:", location.href);
    }
  }
}
