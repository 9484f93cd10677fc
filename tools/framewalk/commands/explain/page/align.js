// Finds the step of one ISA that does the same work as a step of the other.
//
// The two compilers order and repeat a line's instructions differently, so counting from the
// start would drift. Steps are matched within a scope instead: a call, or the stretch of it after
// one callee. A scope's steps on one line form a group. A new pass of the group begins whenever
// one of the line's instructions runs again. A match is sure only if both have as many passes.

const ANOTHER_PASS = "may be another pass";

// Short names for the calls, which both ISAs share.
/** @type {Map<string, string>} */
const callKeys = new Map();

/** @param {Map<string, number>} counts @param {string} key */
const countOne = (counts, key) => counts.set(key, (counts.get(key) ?? 0) + 1).get(key);

/** @param {number} at @param {number} count @param {number} otherCount */
const scale = (at, count, otherCount) => (count > 1 ? Math.round((at * (otherCount - 1)) / (count - 1)) : 0);

/** @param {Visit} visit */
const lengthOf = (visit) => visit.last - visit.first + 1;

class Alignment {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    /** @type {string[][]} The groups that each step is in, the best match first. */
    this.keys = [];
    /** @type {Map<string, Group>} */
    this.groups = new Map();
    /** @type {Map<string, number>} */
    this.entries = new Map();
    /** @type {number | undefined} The last step that has a sure match, once that is needed. */
    this.lastSure = undefined;
    /** @type {Map<number, Call[]>} */
    const threads = new Map();

    run.outline.forEach((site, index) => {
      const calls = threads.get(site.thread) ?? [];
      threads.set(site.thread, calls);
      calls.length = site.depth + 1;
      if (calls[site.depth]?.name !== site.function.name) calls[site.depth] = this.enter(site, calls[site.depth - 1]);
      this.add(index, calls[site.depth]);
    });
    for (const call of run.goesOn ? [...threads.values()].flat() : []) call.isOpen = call.stretch.isOpen = true;
  }

  /**
   * A call is the Nth from one line of its caller. If the page lacks the caller's start, it is
   * the Nth of the run. So is main, since start-up code differs. Its origin is the nearest calling
   * line that has source, which both ISAs share even where their libraries differ.
   * @param {Site} site @param {Call | undefined} caller @returns {Call}
   */
  enter(site, caller) {
    const { name, entered, entry } = site.function;
    const isWhole = site.offset === entry;
    let path = `${name} ${entered + (isWhole ? countOne(this.entries, name) : this.entries.get(name) ?? 0)}`;
    if (isWhole && caller?.isWhole && name !== "main") {
      const from = `${name} from ${caller.line}`;
      path = `${from} ${countOne(caller.callees, from)} in ${caller.key}`;
    }
    if (!callKeys.has(path)) callKeys.set(path, `call ${callKeys.size}`);
    const key = callKeys.get(path);
    /** @param {string} where */
    const stretch = (where) => ({ key: `${where} ${key}`, isWhole, isOpen: false });
    if (caller) caller.stretch = stretch("after");
    const origin = caller?.line ? `${caller.line} ${caller.key}` : caller?.origin ?? "";
    return { key, isWhole, isOpen: false, name, origin, line: "", stretch: stretch("start of"), callees: new Map(), laps: new Map() };
  }

  /** @param {number} index @param {Call} call */
  add(index, call) {
    const site = this.run.outline[index];
    const line = lineOf(site);
    const pc = `${site.function.start}+${site.offset}`;
    let lap = call.laps.get(line);
    if (!lap || lap.seen.has(pc)) call.laps.set(line, (lap = { number: (lap?.number ?? 0) + 1, seen: new Set() }));
    lap.seen.add(pc);
    call.line = this.run.hasSource(site) ? line : "";

    this.keys.push([
      ...[call.stretch, call].map((scope) => this.join(index, `${line} ${scope.key}`, lap.number, scope)),
      ...[call.stretch.key, call.key, site.line && line, call.origin && `called from ${call.origin}`, `function ${call.name}`, "all"]
        .filter(Boolean).map((key) => this.join(index, key, 0)),
    ]);
  }

  /** @param {number} index @param {string} key @param {number} lap @param {Scope} [scope] */
  join(index, key, lap, scope) {
    if (!this.groups.has(key)) this.groups.set(key, { scope, passes: [] });
    const { passes } = this.groups.get(key);
    if (passes.at(-1)?.lap !== lap) passes.push({ lap, first: index, last: index, visits: [] });
    const pass = passes.at(-1);
    if (pass.visits.at(-1)?.last !== index - 1) pass.visits.push({ first: index, last: index });
    pass.last = pass.visits.at(-1).last = index;
    return key;
  }

  /** @param {number} index @param {Alignment} other */
  shared(index, other) {
    const key = this.keys[index].find((each) => other.groups.has(each));
    const [mine, theirs] = [this.groups.get(key), other.groups.get(key)];
    const isSure = [mine, theirs].every(({ scope, passes }) =>
      scope?.isWhole && passes.length === mine.passes.length && (passes.length === 1 || !scope.isOpen));
    return { mine, theirs, isSure };
  }

  /**
   * Takes the pass, the visit and the step in it that are as far along as `index` is here.
   * @param {number} index @param {Alignment} other @returns {Match}
   */
  match(index, other) {
    /** @template {Visit} Part @param {Part[]} parts @param {Part[]} others */
    const alike = (parts, others) => {
      const at = parts.findIndex((part) => part.last >= index);
      return [parts[at], others[scale(at, parts.length, others.length)]];
    };
    const { mine, theirs, isSure } = this.shared(index, other);
    const [pass, otherPass] = alike(mine.passes, theirs.passes);
    const [visit, otherVisit] = alike(pass.visits, otherPass.visits);
    const found = otherVisit.first + scale(index - visit.first, lengthOf(visit), lengthOf(otherVisit));
    if (isSure) return { index: found, doubt: "" };

    this.lastSure ??= [...this.keys.keys()].findLast((at) => this.shared(at, other).isSure) ?? Infinity;
    if (other.run.goesOn && index > this.lastSure)
      return { index: other.run.last, doubt: "no match up to its last step on this page" };
    const [here, there] = [this.run.outline[index], other.run.outline[found]];
    if (!here.line && here.function.name !== there.function.name) return { index: found, doubt: "runs other code here" };
    return { index: found, doubt: lineOf(here) === lineOf(there) ? ANOTHER_PASS : "has no step on that line here" };
  }
}
