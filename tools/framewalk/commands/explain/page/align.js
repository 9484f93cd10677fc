// Finds the step of one ISA that does the same work as a step of the other.
//
// The two compilers order and repeat a line's instructions differently, so counting from the
// start would drift. Steps are matched within the same call of the same function instead.
// Calls are numbered from the start of the run, which may lie before the page's first step.

const lineOf = (site) => `${site.file}:${site.line}`;

class Alignment {
  constructor(run) {
    this.keys = [];
    this.sureKeys = [];
    this.groups = new Map();

    const callCounts = new Map();
    const calls = [];
    run.outline.forEach((site, index) => {
      const { name, entered } = site.function;
      calls.length = site.depth + 1;
      if (calls[site.depth]?.name !== name) {
        const isWhole = site.offset === 0;
        const key = `call ${(callCounts.get(name) ?? entered) + isWhole} of ${name}`;
        if (isWhole) callCounts.set(name, (callCounts.get(name) ?? entered) + 1);
        calls[site.depth] = { name, key, isWhole };
      }
      const call = calls[site.depth];
      if (calls[site.depth - 1]) calls[site.depth - 1].lastCallee = call.key;

      // The groups that the step is in, the best match first. Of a call that began before the
      // page, only the last call that it made tells how far it has got.
      const inCall = site.line ? `${lineOf(site)} in ${call.key}` : call.key;
      const afterCallee = call.lastCallee ? [`${inCall} after ${call.lastCallee}`] : [];
      const keys = [...new Set([...afterCallee, inCall, ...(site.line ? [lineOf(site)] : []), call.key, `function ${name}`, "all"])];
      this.keys.push(keys);
      this.sureKeys.push(call.isWhole ? [...afterCallee, inCall, call.key] : afterCallee);
      for (const key of keys) {
        if (!this.groups.has(key)) this.groups.set(key, []);
        const visits = this.groups.get(key);
        if (visits.at(-1)?.last === index - 1) visits.at(-1).last = index;
        else visits.push({ first: index, last: index });
      }
    });
  }

  // Takes the visit, and the step in it, that are as far along as `index` is here.
  match(index, other) {
    const scale = (at, count, otherCount) =>
      count > 1 ? Math.round((at * (otherCount - 1)) / (count - 1)) : 0;
    const length = (visit) => visit.last - visit.first + 1;
    const key = this.keys[index].find((each) => other.groups.has(each));
    const mine = this.groups.get(key);
    const theirs = other.groups.get(key);
    const at = mine.findIndex((visit) => visit.last >= index);
    const visit = theirs[scale(at, mine.length, theirs.length)];
    return {
      index: visit.first + scale(index - mine[at].first, length(mine[at]), length(visit)),
      isSure: this.sureKeys[index].includes(key),
    };
  }
}
