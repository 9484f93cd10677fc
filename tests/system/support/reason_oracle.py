"""Checks each clause of a reason against the walker's reads and the true slots.

A clause that has no check here fails, so a new one needs its own.
"""
import re

from support.explain_oracle import LINK, number, registers

ANCHOR = {"riscv64": "s0", "s390x": "r15"}
NEXT_LINK = {"riscv64": -16, "s390x": 0}
RETURN_ADDRESS = {"riscv64": -8, "s390x": 112}
TABLE_WALKERS = {"exact", "cfi", "code"}
STATED = {
    "its table has no rule for that address": "no-rule",
    "its table's rule for that address cannot be followed": "unsupported",
    "its table's rule needs a register that is gone": "lost-register",
    "it takes that frame for the outermost": "end",
    "it finds the next frame outside the stack that it was told of":
        "off-stack",
    "it finds the next frame misaligned": "misaligned",
    "it finds the next frame lower on the stack": "backward",
    "it rejects the address that it found": "bad-address"}

NAME = r"(\S+?(?: #\d+)?)"
WORD = r"the word at (0x\w+) \(.*?\)"
PLACE = rf"(?:{WORD}|(\w+))"
ROLE = f"(?:a return address|the interrupted pc|the return address of {NAME})"
CLAUSES = []


def clause(pattern):
    def add(check):
        CLAUSES.append((re.compile(pattern + r"(?:, and |: |; |\.$)"), check))
        return check
    return add


def where(read):
    return read.get("register") or read["address"]


class Reason:
    def __init__(self, arch, step, walk):
        self.arch, self.step, self.walk = arch, step, walk
        self.chain, self.truth = walk["chain"], step["truth"]
        self.frames, self.reads = step["frames"], walk["reads"]
        self.slots = {slot["address"]: slot for slot in step["slots"]}
        self.sources = {read["entry"]: read for read in self.reads
                        if "entry" in read}
        # The first entry that is absent, or is not the one for its frame.
        self.entry = next(
            (at for at, frame in enumerate(walk["chain_frames"])
             if frame != at or self.chain[at] != self.truth[at]),
            len(self.chain))
        self.source = self.sources.get(self.entry)

    def frame(self, name):
        """The index of a frame, whose name must leave no doubt."""
        function, _, index = name.partition(" #")
        [found] = [at for at, frame in enumerate(self.frames)
                   if frame["function"] == function and index in ("", str(at))]
        return found

    def saved(self, frame, kind):
        return next((slot for slot in self.step["slots"] if slot["live"]
                     and (slot.get("owner"), slot["kind"]) == (frame, kind)),
                    None)

    def right_slot(self):
        frame = self.entry - 1
        return self.saved(frame, "return-address") or next(
            (slot for slot in self.step["slots"]
             if slot.get("frame") == frame - 1
             and slot["label"] == f"interrupted {LINK[self.arch]}"), None)

    def was_read(self, address):
        return address in map(where, self.reads)

    def is_at_link(self, address, offset):
        """Whether the address is that far from a link that the walker had."""
        links = [registers(self.step)[ANCHOR[self.arch]]] + [
            number(read["value"]) for read in self.reads if "value" in read]
        return (number(address) - offset) % 2**64 in links

    def anomaly(self, name):
        """Only a walker that follows links is told how a frame lacks one."""
        assert self.walk["name"] not in TABLE_WALKERS
        assert self.was_read(ANCHOR[self.arch]) or any(
            self.is_at_link(where(read), NEXT_LINK[self.arch])
            for read in self.reads if "address" in read)
        index = self.frame(name)
        assert index < self.entry
        return index, self.frames[index]

    # ---- What it did ----

    @clause(f"It stops after {NAME}")
    def stops(self, name):
        assert self.frame(name) + 1 == self.entry == len(self.chain)

    @clause(f"It goes on past {NAME}, the outermost frame")
    def goes_on(self, name):
        assert self.frame(name) + 1 == self.entry == self.step["depth"]

    @clause(rf"It skips {NAME}(?: and (\d+) more)?")
    def skips(self, name, more):
        assert self.frame(name) == self.entry
        assert self.walk["chain_frames"][self.entry] == (
            self.entry + 1 + int(more or 0))

    @clause(r"It lists (\S+) where (\S+) belongs")
    def replaces(self, listed, due):
        assert listed == self.walk["chain_names"][self.entry]
        assert due == self.frames[self.entry]["place"]
        assert self.chain[self.entry] != self.truth[self.entry]

    @clause(r"It lists (\S+) once too often")
    def repeats(self, name):
        assert name == self.frames[self.entry]["function"]
        assert self.chain[self.entry] == self.truth[self.entry]
        assert self.walk["chain_frames"][self.entry] is None

    @clause(rf"It adds (\S+) after {NAME}")
    def adds(self, listed, name):
        assert listed == self.walk["chain_names"][self.entry]
        assert self.frame(name) + 1 == self.entry
        assert self.walk["chain_frames"][self.entry] is None

    # ---- What misled it ----

    @clause(f"it took {WORD} for a link")
    def bad_link(self, address):
        slot = self.slots.get(address, {})
        assert self.was_read(address)
        assert not (slot.get("live") and slot["kind"] == "link")
        # Of GCC's short record, the one word lies where a return address would.
        assert self.is_at_link(address, NEXT_LINK[self.arch]) or (
            self.walk["name"], self.arch) == ("frame", "riscv64")

    @clause(f"(?:it took|so) {WORD} for {ROLE}")
    def bad_address(self, address, name):
        assert address == where(self.source)
        assert not name or self.frame(name) + 1 == self.entry
        assert address != (self.right_slot() or {}).get("address")

    @clause(rf"it took one of (\d+) words with that value for {ROLE}")
    def one_of(self, count, name):
        self.bad_address(where(self.source), name)
        assert int(count) <= [read.get("value") for read in self.reads].count(
            self.source["value"])

    @clause(rf"no call made that frame, but it listed {PLACE}")
    def past_the_end(self, address, register):
        assert (address or register) == where(self.source)
        assert self.entry == self.step["depth"]

    @clause(f"it took {WORD} for the end of the chain")
    def zero_link(self, address):
        assert self.was_read(address) and self.slots[address]["value"] == "0x0"
        assert self.is_at_link(address, NEXT_LINK[self.arch])

    @clause(f"it found no return address in {WORD}")
    def no_address(self, address):
        assert self.was_read(address)
        assert self.is_at_link(address, RETURN_ADDRESS[self.arch])
        assert address not in map(where, self.sources.values())

    @clause(f"it went straight to {WORD}")
    def straight(self, address):
        assert address == where(self.source)

    @clause(rf"it took that address both from {PLACE} and from {PLACE}")
    def twice(self, *places):
        first, second = filter(None, places)
        assert first == where(self.source)
        assert (second, self.source["value"]) in [
            (where(read), read["value"]) for read in self.sources.values()
            if read is not self.source]

    @clause(r"it trusted (\w+), which does not hold that return address")
    def bad_register(self, register):
        assert register == where(self.source)
        assert self.source["value"] != self.truth[self.entry]

    @clause(rf"it trusted (\w+), which is left over from a call that "
            f"{NAME} made")
    def left_over(self, register, name):
        self.bad_register(register)
        assert (register, self.frame(name)) == (LINK[self.arch], 0)
        assert self.frames[0]["kind"] == "call"
        assert self.walk["chain_names"][self.entry].startswith(
            self.frames[0]["function"] + "+")

    @clause(rf"it trusted (\w+), which is the return address of {NAME}")
    def callers(self, register, name):
        assert register == where(self.source)
        assert self.source["value"] == self.truth[self.frame(name) + 1]

    @clause(r"it read the right address, at (0x\w+), but "
            r"(?:listed (\w+) in its place|did not list it)")
    def dropped(self, address, register):
        assert address == self.right_slot()["address"]
        assert self.was_read(address)
        assert address not in map(where, self.sources.values())
        assert register in (
            None, self.sources.get(self.entry - 1, {}).get("register"))

    @clause(r"it could not read (0x\w+)")
    def unreadable(self, address):
        assert self.reads[-1]["failed"] and self.reads[-1]["address"] == address

    @clause(f"{WORD} is damaged")
    def damaged(self, address):
        assert self.was_read(address)
        assert "OVERWRITTEN" in self.slots[address]["label"]

    @clause("that address is in no word that it read")
    def invented(self):
        assert not self.source

    @clause(f"({'|'.join(STATED)})")
    def stated(self, reason):
        assert self.walk["stop"] == STATED[reason]

    # ---- How the frame differs ----

    @clause("a signal, not a call, leads from the interrupted function to "
            "the handler")
    def signal(self):
        assert self.walk["name"] not in TABLE_WALKERS
        assert "signal" in [frame["kind"] for frame in self.frames[:self.entry]]

    @clause(f"{NAME} is millicode, which works on its caller's frame")
    def millicode(self, name):
        assert self.anomaly(name)[1]["kind"] == "millicode"

    @clause(f"{NAME} (?:has already taken its frame down|has not made its "
            r"frame yet|has no frame here), so \w+ is its caller's")
    def frameless(self, name):
        frame = self.anomaly(name)[1]
        assert frame["low"] == frame["high"]

    @clause(f"{NAME} has (?:lowered r15 but not stored its backchain|no "
            "backchain at its r15)")
    def no_backchain(self, name):
        index, frame = self.anomaly(name)
        slot = self.slots[frame["low"]]
        assert (slot["live"], slot["kind"], slot.get("owner")) != (
            True, "link", index)

    @clause(f"{NAME} has (?:not pointed s0 at its own frame|already given s0 "
            "back to its caller|no frame record here)")
    def no_record(self, name):
        index, _ = self.anomaly(name)
        link = self.saved(index, "link")
        inner = index and self.saved(index - 1, "link")
        if link and (inner or not index):
            s0 = number(inner["value"]) if inner else registers(self.step)["s0"]
            assert s0 - number(link["address"]) not in (8, 16)

    @clause(f"(?:{NAME} has not saved its|the frame record of {NAME} holds no) "
            "return address")
    def unsaved(self, name, other):
        assert not self.saved(self.anomaly(name or other)[0], "return-address")

    @clause(f"the save area of {NAME} is for its callees")
    def save_area(self, name):
        low = number(self.anomaly(name)[1]["low"])
        assert number(self.source["address"]) == low + RETURN_ADDRESS[self.arch]

    # ---- Where the right address is ----

    @clause(r"the right address is at (0x\w+)")
    def in_slot(self, address):
        slot = self.right_slot()
        assert (address, self.truth[self.entry]) == (
            slot["address"], slot["value"])

    @clause(r"the right address is only in (\w+)")
    def in_register(self, register):
        assert registers(self.step)[register] == number(self.truth[self.entry])
        assert not self.right_slot()
        assert self.entry == 1 or self.frames[0]["kind"] == "millicode"

    def linux_sources(self):
        """By docs/walkers.md: of each pair of words, the second is listed."""
        words = [read for read in self.reads if "address" in read]
        sources = [where(read) for read in words[1::2]]
        link = LINK[self.arch]
        if self.was_read(link) and (self.arch == "s390x"
                                    or registers(self.step)[link]):
            sources[:1] = [link]
        return sources[:len(self.chain) - 1]

    def check_sources(self):
        found = [where(self.sources[at]) for at in range(1, len(self.chain))]
        if self.walk["name"].startswith("linux-") and not any(
                frame["module"] == "[vdso]" for frame in self.frames):
            assert found == self.linux_sources()
        for entry, read in self.sources.items():
            slot = self.slots.get(read.get("address"))
            frame = self.walk["chain_frames"][entry]
            assert read["value"] == self.chain[entry]
            if (slot and slot["live"] and slot["kind"] == "return-address"
                    and frame and self.chain[entry] == self.truth[frame]):
                assert frame == slot["owner"] + 1

    def check(self):
        self.check_sources()
        rest, count = self.walk["why"], 0
        while rest:
            match, check = next((match, check) for pattern, check in CLAUSES
                                if (match := pattern.match(rest)))
            check(self, *match.groups())
            rest, count = rest[match.end():], count + 1
        assert count > 1 + ("right address is" in self.walk["why"])


def check_reasons(arch, steps):
    """Returns how many reasons there were."""
    failing = [(step, walk) for step in steps for walk in step["walkers"]
               if walk["verdict"] != "exact"]
    for step, walk in failing:
        try:
            Reason(arch, step, walk).check()
        except Exception as error:
            raise AssertionError(f"step {step['step']}, {walk['name']}: "
                                 f"{walk['why']}") from error
    return len(failing)
