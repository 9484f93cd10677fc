// One ISA's steps, unpacked. page_steps.c and page_list.h describe the packing.

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGIT_VALUE = new Map([...DIGITS].map((digit, value) => [digit, value]));
const MORE = 32;
const WORD = 8n;
const [HEAD, REGISTERS, CHANGED_REGISTERS, FRAMES, STACK, CHANGED_ROWS, WALKS] = Array(7).keys();
const WALK_LISTS = 3;
const [NO_ENTRY, STEPS_PC, FIRST_ENTRY_ROW] = Array(3).keys();
const FRAME_KINDS = ["call", "millicode", "signal"];
const ROW_KINDS = ["frame", "save-area", "gap", "below-sp", "slots"];
const UNJUDGED = "unjudged";
const LONGEST_TEMPLATE_ARGUMENTS = 16;

// Going to a step replays at most this many.
const CHECKPOINT_STEPS = 64;

/** @param {number | bigint} number */
const hex = (number) => "0x" + number.toString(16);

/** @param {string} digits */
const fromHex = (digits) => BigInt("0x" + digits);

/** @param {SourceLine} place */
const lineOf = (place) => `${place.file}:${place.line}`;

/**
 * Leaves out the long template arguments of C++ names, which can fill a screen, and calls riscv64's loader ld.so.
 * @param {string} text
 */
function shorten(text) {
  let shortened = "", start = 0, depth = 0;
  for (const { 0: mark, index } of text.matchAll(/operator(<=>|<<?|>>?)|->|[<>]/g)) {
    if (mark === "<" && (depth || /[\w\]]/.test(text[index - 1] ?? "")) && !depth++) {
      shortened += text.slice(start, index);
      start = index;
    } else if (mark === ">" && depth && !--depth && index - start > LONGEST_TEMPLATE_ARGUMENTS) {
      shortened += "<…";
      start = index;
    }
  }
  return (shortened + text.slice(start)).replaceAll("ld-linux-riscv64-lp64d.so.1", "ld.so");
}

// The lists as they stand at one place in the packed steps.
class Cursor {
  /** @param {string} packed @param {number} at @param {List[]} lists */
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

  /** @param {number} which */
  list(which) {
    return this.lists[which].numbers.slice(0, this.lists[which].length);
  }
}

class Run {
  /** @param {PageData} data @param {PackedRun} packed */
  constructor(data, packed) {
    this.arch = packed.arch;
    this.flags = packed.flags;
    this.walkers = packed.walkers;
    this.focus = packed.focus;
    this.goesOn = packed.goesOn;
    this.fault = packed.fault;
    this.functions = packed.functions;
    this.files = data.files;
    this.texts = data.texts;
    this.rows = data.rows;
    /** @type {StackRow[]} */
    this.stackRows = [];
    /** @type {Cursor[]} */
    this.checkpoints = [];
    // What is wanted of all steps at once: where each is, and each walker's verdict.
    /** @type {Site[]} */
    this.outline = [];
    /** @type {string[][]} */
    this.verdicts = this.walkers.map(() => Array(0));

    const lists = Array(WALKS + WALK_LISTS * this.walkers.length).fill({ length: 0, numbers: [] });
    for (const cursor = new Cursor(packed.steps, 0, lists); cursor.at < packed.steps.length; ) {
      cursor.advance();
      if (this.outline.length % CHECKPOINT_STEPS === 0) this.checkpoints.push(cursor.copy());
      this.outline.push(this.site(this.outline.length, cursor.list(HEAD)));
      this.verdicts.forEach((verdicts, walker) =>
        verdicts.push(this.texts[cursor.list(WALKS + WALK_LISTS * walker)[0]] ?? UNJUDGED));
    }
    this.last = this.outline.length - 1;
  }

  /** @param {SourceLine} place */
  hasSource(place) {
    return this.files[place.file]?.lines[place.line] !== undefined;
  }

  /**
   * The step with that number, or the nearest one that the page has.
   * @param {number} number
   */
  indexOf(number) {
    const index = this.outline.findIndex((site) => site.number >= number);
    return index < 0 ? this.last : index;
  }

  /** @param {number} index @param {number[]} head @returns {Site} */
  site(index, [row, skipped, depth, position, thread]) {
    const [listing, offset, file, line, inlined] = this.rows[row];
    return {
      number: index + skipped,
      depth,
      position: this.texts[position],
      thread,
      function: this.functions[listing],
      offset,
      file: file - 1,
      line,
      inlined: this.texts[inlined],
    };
  }

  /**
   * Gives each member's text in place of its number.
   * @template {string} Key @param {Record<Key, any>} members @returns {Record<Key, string>}
   */
  words(members) {
    for (const key in members) members[key] = this.texts[members[key]];
    return members;
  }

  /** @param {number} row @returns {Register} */
  register(row) {
    const [value, name, role, meaning, matters, isPointer] = this.rows[row];
    return { value: fromHex(value), ...this.words({ name, role, meaning }), matters, isPointer };
  }

  /** @param {number} row @returns {Frame} */
  frame(row) {
    const [address, place, name, kind, size, passed, returnRegister, file, line] = this.rows[row];
    const words = this.words({ place, name, passed, returnRegister });
    return { address: fromHex(address), ...words, kind: FRAME_KINDS[kind], size, file: file - 1, line };
  }

  /**
   * A row of the drawing. One of slots holds `count` words, from `low` up to `high`.
   * @param {number} row @returns {StackRow}
   */
  stackRow(row) {
    const [kind, count, address, value, style, label, meaning, isLink, offset] = this.rows[row];
    const made = { row, kind: ROW_KINDS[kind], count, isLink, offset };
    if (!address) return made;
    const high = fromHex(address) + WORD;
    return { ...made, high, low: high - BigInt(count) * WORD, value: fromHex(value), ...this.words({ style, label, meaning }) };
  }

  /** @param {number} row @returns {Read} */
  read(row) {
    const [address, value, name, label, isWord] = this.rows[row];
    return { address: fromHex(address), value: fromHex(value), ...this.words({ name, label }), isWord };
  }

  /** @param {number[]} list @param {Frame[]} frames @returns {Pair[]} */
  pairs(list, frames) {
    let next = 0;
    return list.map((number) => {
      const [address, place, isExtra] = this.rows[number - FIRST_ENTRY_ROW] ?? [];
      const frame = isExtra ? -1 : next++;
      const pair = { frame, real: frames[frame] };
      if (number === NO_ENTRY) return pair;
      return { ...pair, found: number === STEPS_PC ? frames[0] : { address: fromHex(address), place: this.texts[place] } };
    });
  }

  /**
   * Null at a step that was not judged.
   * @param {Cursor} cursor @param {number} walker @param {Frame[]} frames @returns {Walk | null}
   */
  walk(cursor, walker, frames) {
    const first = WALKS + WALK_LISTS * walker;
    const [verdict, stop, why, omitted] = cursor.list(first);
    if (verdict === undefined) return null;
    return {
      name: this.walkers[walker],
      ...this.words({ verdict, stop, why }),
      omitted,
      pairs: this.pairs(cursor.list(first + 1).reverse(), frames),
      reads: cursor.list(first + 2).reverse().map((row) => this.read(row)),
    };
  }

  /**
   * All of one step, with one walker's walk. Its frames are the truth, innermost first.
   * @param {number} index @param {number} walker @returns {Step}
   */
  step(index, walker) {
    const cursor = this.checkpoints[Math.floor(index / CHECKPOINT_STEPS)].copy();
    for (let left = index % CHECKPOINT_STEPS; left; left--) cursor.advance();

    const site = this.outline[index];
    const registers = cursor.list(REGISTERS).map((row) => this.register(row));
    const stack = cursor.list(STACK).map((row) => (this.stackRows[row] ??= this.stackRow(row)));
    const frames = cursor.list(FRAMES).reverse().map((row) => this.frame(row));
    // The pc comes first. It changes at every step, so it is never marked.
    const here = { address: registers[0].value, place: registers[0].meaning, file: site.file, line: site.line };
    for (const at of cursor.list(CHANGED_REGISTERS)) registers[at].changed = at > 0;
    for (const at of cursor.list(CHANGED_ROWS)) stack[at] = { ...stack[at], changed: true };
    if (frames.length) Object.assign(frames[0], here);
    return { ...site, ...here, registers, stack, frames, walk: this.walk(cursor, walker, frames) };
  }
}
