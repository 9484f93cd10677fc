// One ISA's steps, unpacked. page_steps.c and page_list.h describe the packing.

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGIT_VALUE = new Map([...DIGITS].map((digit, value) => [digit, value]));
const MORE = 32;
const WORD = 8n;
const [HEAD, REGISTERS, CHANGED_REGISTERS, FRAMES, STACK, CHANGED_ROWS, WALKS] = Array(7).keys();
const WALK_LISTS = 3;
const FRAME_KINDS = ["call", "millicode", "signal"];
const ROW_KINDS = ["frame", "save-area", "gap", "below-sp", "slots"];
const UNJUDGED = "unjudged";

// Going to a step replays at most this many.
const CHECKPOINT_STEPS = 64;

const hex = (number) => "0x" + number.toString(16);
const fromHex = (digits) => BigInt("0x" + digits);

// The lists as they stand at one place in the packed steps.
class Cursor {
  constructor(packed, at, lists) {
    this.packed = packed;
    this.at = at;
    this.lists = lists.map(({ length, numbers }) => ({ length, numbers: numbers.slice() }));
  }

  copy() {
    return new Cursor(this.packed, this.at, this.lists);
  }

  number() {
    for (let number = 0, weight = 1; ; weight *= MORE) {
      const digit = DIGIT_VALUE.get(this.packed[this.at++]);
      number += (digit % MORE) * weight;
      if (digit < MORE) return number;
    }
  }

  advance() {
    for (let form; (form = this.number()); ) {
      const list = this.lists[(form - 1) >> 1];
      if (form % 2) {
        list.length = this.number();
        for (let count = this.number(); count; count--) list.numbers[this.number()] = this.number();
      } else {
        const slide = this.number();
        list.numbers = slide % 2 ? Array(slide >> 1).concat(list.numbers) : list.numbers.slice(slide >> 1);
      }
    }
  }

  list(which) {
    return this.lists[which].numbers.slice(0, this.lists[which].length);
  }
}

class Run {
  constructor(data, packed) {
    Object.assign(this, packed);
    this.texts = data.texts;
    this.rows = data.rows;
    this.stackRows = [];
    this.checkpoints = [];
    // What is wanted of all steps at once: where each is, and each walker's verdict.
    this.outline = [];
    this.verdicts = this.walkers.map(() => []);

    const lists = Array(WALKS + WALK_LISTS * this.walkers.length).fill({ length: 0, numbers: [] });
    for (const cursor = new Cursor(this.steps, 0, lists); cursor.at < this.steps.length; ) {
      cursor.advance();
      if (this.outline.length % CHECKPOINT_STEPS === 0) this.checkpoints.push(cursor.copy());
      this.outline.push(this.site(this.outline.length, ...cursor.list(HEAD)));
      this.verdicts.forEach((verdicts, walker) =>
        verdicts.push(this.texts[cursor.list(WALKS + WALK_LISTS * walker)[0]] ?? UNJUDGED));
    }
    this.last = this.outline.length - 1;
  }

  site(index, row, skipped, depth, position) {
    const [listing, offset, file, line, inlined] = this.rows[row];
    return {
      number: index + skipped,
      depth,
      position: this.texts[position],
      function: this.functions[listing],
      offset,
      file: file - 1,
      line,
      inlined: this.texts[inlined],
    };
  }

  // Gives each member's text in place of its number.
  words(members) {
    for (const key in members) members[key] = this.texts[members[key]];
    return members;
  }

  register(row) {
    const [value, name, role, meaning, matters, isPointer] = this.rows[row];
    return { value: fromHex(value), ...this.words({ name, role, meaning }), matters, isPointer };
  }

  frame(row) {
    const [address, place, name, kind, size] = this.rows[row];
    return { address: fromHex(address), ...this.words({ place, name }), kind: FRAME_KINDS[kind], size };
  }

  // A row of the drawing. One of slots holds `count` words, from `low` up to `high`.
  stackRow(row) {
    const [kind, count, address, value, style, label, meaning, isLink, offset] = this.rows[row];
    const made = { row, kind: ROW_KINDS[kind], count, isLink, offset };
    if (!address) return made;
    const high = fromHex(address) + WORD;
    return { ...made, high, low: high - BigInt(count) * WORD, value: fromHex(value), ...this.words({ style, label, meaning }) };
  }

  entry(row) {
    const [address, place] = this.rows[row];
    return { address: fromHex(address), place: this.texts[place] };
  }

  read(row) {
    const [address, value, name, label, failed, isWord] = this.rows[row];
    return { address: fromHex(address), value: fromHex(value), ...this.words({ name, label }), failed, isWord };
  }

  // Null at a step that was not judged.
  walk(cursor, walker, here) {
    const first = WALKS + WALK_LISTS * walker;
    const [verdict, stop, why, omitted] = cursor.list(first);
    if (verdict === undefined) return null;
    return {
      name: this.walkers[walker],
      ...this.words({ verdict, stop, why }),
      omitted,
      chain: cursor.list(first + 1).reverse().map((row) => (row ? this.entry(row - 1) : here)),
      reads: cursor.list(first + 2).reverse().map((row) => this.read(row)),
    };
  }

  // All of one step, with one walker's walk. Its frames are the truth, innermost first.
  step(index, walker) {
    const cursor = this.checkpoints[Math.floor(index / CHECKPOINT_STEPS)].copy();
    for (let left = index % CHECKPOINT_STEPS; left; left--) cursor.advance();

    const site = this.outline[index];
    const here = {
      address: BigInt(site.function.start) + BigInt(site.offset),
      place: `${site.function.name}+${hex(site.offset)}`,
    };
    const registers = cursor.list(REGISTERS).map((row) => this.register(row));
    const stack = cursor.list(STACK).map((row) => (this.stackRows[row] ??= this.stackRow(row)));
    const frames = cursor.list(FRAMES).reverse().map((row) => this.frame(row));
    for (const at of cursor.list(CHANGED_REGISTERS)) registers[at].changed = true;
    for (const at of cursor.list(CHANGED_ROWS)) stack[at] = { ...stack[at], changed: true };
    if (frames.length) Object.assign(frames[0], here);
    return { ...site, ...here, index, registers, stack, frames, walk: this.walk(cursor, walker, here) };
  }
}
