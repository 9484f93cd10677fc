"""Checks of explain's labels that owe nothing to how it finds them."""
import re

from support.harness import binutil

LINK = {"riscv64": "ra", "s390x": "r14"}
SP = {"riscv64": "sp", "s390x": "r15"}
PRESERVED = {"riscv64": ["ra"] + [f"s{n}" for n in range(12)],
             "s390x": [f"r{n}" for n in range(6, 15)]}
CFA_BIAS = {"riscv64": 0, "s390x": 160}


def number(text):
    return int(text, 16)


def registers(step):
    return {reg["name"]: number(reg["value"]) for reg in step["registers"]}


def saved_register(arch, slot):
    """The register that a live slot is said to hold for its owner, or None."""
    if not slot["live"] or slot["label"].startswith("interrupted"):
        return None
    if slot["kind"] == "return-address":
        return LINK[arch]
    match = re.match(r"saved (?:fp \()?(\w+)", slot["label"])
    return match and match[1]


def saves(arch, step, owner):
    """{register: slot} for one frame."""
    return {saved_register(arch, slot): slot for slot in step["slots"]
            if slot.get("owner") == owner and saved_register(arch, slot)}


def check_against_history(arch, steps):
    """Compares the labels with the registers at each call's first step.

    What is called saved must hold the value that the call began with, and
    what the call has changed must be called saved somewhere. `steps` starts
    at step 0. Returns how many slots were checked.
    """
    entries, checked = {}, 0
    previous = set()
    for step in steps:
        frames, now = step["frames"], registers(step)
        keys = [(frame["high"], step["depth"] - index, *step["truth"][
            index + 1:index + 2]) for index, frame in enumerate(frames)]
        if not frames or frames[0]["kind"] != "call":
            continue
        if keys[0] not in previous and step["place"].endswith("+0x0"):
            entries[keys[0]] = now
        previous = set(keys)
        where = f"step {step['step']}, {step['place']}"
        for index, frame in enumerate(frames[:-1]):
            entry = entries.get(keys[index])
            if not entry or frame["kind"] != "call":
                continue
            found = saves(arch, step, index)
            for name, slot in found.items():
                if name in entry:
                    assert number(slot["value"]) == entry[name], (where, slot)
                    checked += 1
            if index and frames[index - 1]["kind"] == "signal":
                continue
            parked = [now.get(f"f{n}") for n in range(16)]
            for name in PRESERVED[arch] if index == 0 else [LINK[arch]]:
                assert (name in found or entry[name] in parked
                        or entry[name] == now[name]), (where, index, name)
        for slot in step["slots"]:
            assert not slot["live"] or "frame" in slot or "owner" in slot
            if slot["live"] and slot["label"] == "backchain":
                frame = frames[slot["frame"]]
                assert (slot["value"] in (frame["high"], "0x0")
                        or frame["kind"] == "signal"), (where, slot)
    return checked


def cfi_rows(arch, elf):
    """[(start, end, {register: offset from the CFA})], by readelf."""
    rows, names, first = [], [], 0
    text = binutil(arch, "readelf", "--debug-dump=frames-interp", elf)
    for block in text.split("\n\n"):
        head = re.search(r"FDE .* pc=(\w+)\.\.(\w+)", block)
        for line in block.splitlines()[1:] if head else []:
            words = re.sub(r" \(\w+\)", "", line).split()
            if words[0] == "LOC":
                names, first = words[2:], len(rows)
                continue
            if len(rows) > first:
                rows[-1][1] = number(words[0])
            rows.append([number(words[0]), number(head[2]), {
                LINK[arch] if name == "ra" else name: int(rule[1:])
                for name, rule in zip(names, words[2:]) if rule[0] == "c"}])
    return rows


def check_against_cfi(arch, elf, steps):
    """Every save that GCC's CFI states must be labelled, at that address."""
    rows, checked = cfi_rows(arch, elf), 0
    for step in steps:
        pc = number(step["pc"])
        rules = next((rules for start, end, rules in rows
                      if start <= pc < end), {})
        cfa = number(step["frames"][0]["high"]) + CFA_BIAS[arch]
        found = {name: number(slot["address"]) - cfa
                 for name, slot in saves(arch, step, 0).items()}
        assert rules.items() <= found.items(), (step["place"], rules, found)
        checked += len(rules)
    return checked


def check_names(steps):
    """A variable named kN holds N. Returns each N that was on the stack."""
    seen = set()
    for step in steps:
        for slot in step["slots"]:
            for name, value in re.findall(r"k(\d+) = (-?\d+)", slot["label"]):
                assert name == value, (step["step"], step["place"], slot)
                assert slot["live"]
                seen.add(int(name))
    return seen
