// The types that the scripts' comments name. `make lint` checks them; no page holds this file.

interface SourceFile { name: string; lines: Record<string, string> }
interface SourceLine { file: number; line: number } // The file is -1 if there is none.
interface Listing { name: string; library: string; start: string; code: [number, number][]; entered: number; entry?: number }

// What page.c writes.
interface PackedRun {
  arch: string; flags: string; walkers: string[]; focus: number; goesOn: boolean; fault: string; functions: Listing[]; steps: string;
}
interface PageData { program: string; runs: PackedRun[]; files: SourceFile[]; texts: string[]; rows: any[][] }
interface List { length: number; numbers: number[] }

interface Site extends SourceLine {
  number: number; depth: number; position: string; thread: number; function: Listing; offset: number; inlined: string;
}
interface Entry { address: bigint; place: string }
interface Register { value: bigint; name: string; role: string; meaning: string; matters: boolean; isPointer: boolean; changed?: boolean }
interface Frame extends Entry, SourceLine { name: string; kind: string; size: number; passed: string; returnRegister: string }
interface StackRow {
  row: number; kind: string; count: number; isLink: boolean; offset: number; changed?: boolean;
  low?: bigint; high?: bigint; value?: bigint; style?: string; label?: string; meaning?: string;
}
interface Read { address: bigint; value: bigint; name: string; label: string; isWord: boolean }
interface Pair { found?: Entry; real?: Frame; frame: number }
interface Walk { name: string; verdict: string; stop: string; why: string; omitted: number; pairs: Pair[]; reads: Read[] }
interface Step extends Site, Entry { registers: Register[]; stack: StackRow[]; frames: Frame[]; walk: Walk | null }

// A child of a pane, which is built only if the pane has none with that key.
interface Item { key: string; build: () => Element }
interface StackItem extends Item { row?: StackRow; wanted?: boolean }
interface Element { key?: string }

// See align.js.
interface Scope { key: string; isWhole: boolean; isOpen: boolean }
interface Call extends Scope { name: string; line: string; stretch: Scope; callees: Map<string, number>; laps: Map<string, Lap>; origin: string }
interface Lap { number: number; seen: Set<string> }
interface Visit { first: number; last: number }
interface Group { scope?: Scope; passes: (Visit & { lap: number; visits: Visit[] })[] }
interface Match { index: number; doubt: string }

// TypeScript 4.8 lacks these.
interface Array<T> {
  findLast(test: (item: T) => unknown): T | undefined;
  findLastIndex(test: (item: T) => unknown): number;
}
