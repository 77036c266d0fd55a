"""Turns a generator's calls to `random` into choices, which twincheck can later answer differently.

In a search the numbers are `random`'s own, and are only noted. While shrinking they come from
twincheck, always within what the call could have returned. dialogue/wire.rs describes the messages.

What the generator's own numbers all but promise is kept too. Values from a wide range stay distinct,
the same seed gives the same numbers again, and a constant seed gives constant ones.
"""

from __future__ import annotations

import os
import random
import struct
import sys
import zlib
from array import array
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from types import FrameType
from typing import Any

START, TAKEN, ASKED, ENDED = 0, 1, 2, 4
STOP, OWN_WAY = 0, 1
READ = struct.Struct("=9q")
SITE, RUN, VALUE = 1, 5, 6
# A wider range is chosen in several parts.
PART = 1 << 62
FLOATS = 1 << 53
# A shuffle is a sort by keys below this, so that an item can go and leave the others in order.
KEYS = 1 << 30

# From a range of this many bits, a small input all but never has one value twice.
WIDE_BITS = 11
# A fraction is often scaled and rounded, so two that share all but these bits count as equal.
FRACTION_GRAIN = 33

Choose = Callable[[], int]
# Stands for the place of a `Random` whose seed is written in the source.
CONSTANT = "constant"


class State(tuple):  # type: ignore[type-arg]
    """What `getstate` gives, with the place in its stream."""

    place: Any


class Dialogue:
    def __init__(self, requests: int, replies: int) -> None:
        self.requests, self.replies = requests, replies
        self.log = array("q", [START])
        self.offers: list[tuple[int, ...]] = []
        self.noted = array("q")
        self.is_answered = self.talk() != OWN_WAY
        # True while `random` itself is at work, whose own calls are no choices.
        self.is_busy = False
        opening = self.offers.pop()
        self.seed = opening[VALUE]
        # The bits of the widest range that gave a value twice, when the numbers were its own.
        self.repeated_bits = opening[RUN]
        # For each grain and value that is taken, a greater value that may be free.
        self.taken: dict[tuple[int, int], int] = {}
        # For each seed, the ranges that were asked for after it, with their values.
        self.streams: dict[str, list[tuple[int, int, int]]] = {}

    def talk(self) -> int:
        message = struct.pack("=I", 8 * len(self.log) | 1 << 31) + self.log.tobytes()
        while message:
            message = message[os.write(self.replies, message) :]
        self.log = array("q")
        manner, length = struct.unpack("=2q", self.receive(16))
        self.offers = list(READ.iter_unpack(self.receive(length)))[::-1]
        if manner == STOP:
            os._exit(0)
        return int(manner)

    def receive(self, count: int) -> bytes:
        received = b""
        while len(received) < count:
            received += os.read(self.requests, count - len(received)) or os._exit(1)
        return received

    def end(self) -> None:
        if self.noted:
            self.noted.insert(0, self.repeated_bits)
        self.log.extend([ENDED, 1, 0, 0, 8 * len(self.noted)])
        self.log.extend(self.noted)
        self.talk()

    def own(self, work: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        self.is_busy = True
        try:
            return work(*arguments, **named)
        finally:
            self.is_busy = False

    def place_after(self, seed: Any) -> Any:
        """Where a `Random` stands once it has got `seed`: a stream, and how far into it."""
        if seed is None:
            return None
        is_ours = str(self.seed) in repr(seed)
        if not is_ours and any(seed in it.f_code.co_consts for it in users_frames()):
            return CONSTANT
        return self.streams.setdefault(repr(seed), []), 0

    def choose(
        self, source: Any, low: int, high: int, own: Choose, grain: int | None = 0
    ) -> int:
        """With no `grain`, the value is not kept apart from others."""
        if self.is_busy:
            return own()
        place = getattr(source, "twincheck_place", None)
        if place is CONSTANT:
            return int(self.own(own))
        value = 0 if self.is_answered else self.own(own)
        stream: list[tuple[int, int, int]] = place[0] if place else []
        at = place[1] if place else 0
        is_known = at < len(stream) and stream[at][:2] == (low, high)
        source.twincheck_place = (
            place and (is_known or at == len(stream)) and (stream, at + 1)
        )
        if is_known:
            return int(stream[at][2])
        value = self.in_parts(low, high, value)
        if grain is not None:
            value = self.kept_apart(low, high, value, grain)
        if at == len(stream):
            stream.append((low, high, value))
        return value

    def kept_apart(self, low: int, high: int, value: int, grain: int) -> int:
        bits = (high - low >> grain).bit_length()
        if bits < WIDE_BITS or bits <= self.repeated_bits:
            return value
        coarse = value >> grain
        if (grain, coarse) not in self.taken:
            self.taken[grain, coarse] = coarse + 1
        elif not self.is_answered:
            self.repeated_bits = bits
        else:
            for free in (
                self.next_free(grain, it) << grain for it in (coarse, low >> grain)
            ):
                if low <= free <= high:
                    self.taken[grain, free >> grain] = (free >> grain) + 1
                    return free
        return value

    def next_free(self, grain: int, at: int) -> int:
        passed = []
        while (grain, at) in self.taken:
            passed.append((grain, at))
            at = self.taken[grain, at]
        self.taken.update(dict.fromkeys(passed, at))
        return at

    def in_parts(self, low: int, high: int, value: int) -> int:
        if -PART <= low and high <= PART:
            return self.part(low, high, value)
        offset, span = 0, high - low
        for place in reversed(range(0, span.bit_length() or 1, 62)):
            most = min(span >> place, PART - 1)
            offset += self.part(0, most, (value - low >> place) % PART) << place
        return low + min(offset, span)

    def part(self, low: int, high: int, own: int) -> int:
        if not self.is_answered:
            self.noted.append(own)
            return own
        site, offer = caller(), self.offers[-1] if self.offers else None
        if offer and offer[SITE] in (site, 0) and low <= offer[VALUE] <= high:
            self.log.extend([TAKEN, 0, site, 0, low, high, 0, offer[VALUE], 0, 0])
        else:
            self.log.extend([ASKED, 0, site, 0, low, high, 0, 0, 0, 0])
            self.talk()
        return self.offers.pop()[VALUE]


def users_frames() -> Iterator[FrameType]:
    """Innermost first."""
    frame: FrameType | None = sys._getframe()
    while frame and not frame.f_code.co_filename.endswith("twincheck_runner.py"):
        if frame.f_globals.get("__name__") not in (__name__, "random"):
            yield frame
        frame = frame.f_back


def caller() -> int:
    """A number for the place in the generator that is calling `random`."""
    frame = next(users_frames(), None)
    place = frame and (frame.f_code.co_name, frame.f_lineno, frame.f_lasti)
    return zlib.crc32(repr(place).encode()) or 1


def take_over(dialogue: Dialogue) -> None:
    """Every other function of `random`, and every instance, goes through these."""
    kind: Any = random.Random
    real = {name: getattr(kind, name) for name in dir(kind)}
    choose = dialogue.choose

    def randrange(self: Any, start: Any, stop: Any = None, step: Any = 1) -> int:
        low, end = (0, start) if stop is None else (start, stop)
        if step != 1 or not (type(low) is type(end) is int and low < end):
            return int(real["randrange"](self, start, stop, step))
        return choose(self, low, end - 1, lambda: real["randrange"](self, low, end))

    def _randbelow(self: Any, bound: int) -> int:
        return choose(
            self, 0, max(bound - 1, 0), lambda: real["_randbelow"](self, bound)
        )

    def getrandbits(self: Any, bits: int) -> int:
        return choose(self, 0, (1 << bits) - 1, lambda: real["getrandbits"](self, bits))

    def fraction(self: Any) -> float:
        def own() -> int:
            return int(real["random"](self) * FLOATS)

        return choose(self, 0, FLOATS - 1, own, FRACTION_GRAIN) / FLOATS

    def seed(self: Any, a: Any = None, *rest: Any, **named: Any) -> None:
        real["seed"](self, a, *rest, **named)
        self.twincheck_place = dialogue.place_after(a)

    def getstate(self: Any) -> State:
        state = State(real["getstate"](self))
        state.place = getattr(self, "twincheck_place", None) or ([], 0)
        self.twincheck_place = state.place
        return state

    def setstate(self: Any, state: Any) -> None:
        real["setstate"](self, tuple(state))
        self.twincheck_place = getattr(state, "place", None)

    def shuffle(self: Any, items: MutableSequence[Any]) -> None:
        order = list(range(len(items)))
        dialogue.own(real["shuffle"], self, order)
        ranks = sorted(range(len(order)), key=order.__getitem__)
        keys = [choose(self, 0, KEYS, rank.__int__, None) for rank in ranks]
        shuffled = [items[at] for at in sorted(range(len(keys)), key=keys.__getitem__)]
        for at, item in enumerate(shuffled):
            items[at] = item

    def sample(self: Any, items: Any, k: int, **named: Any) -> list[Any]:
        if named or not isinstance(items, Sequence):
            return list(real["sample"](self, items, k, **named))
        # For each place that is taken, a later one that may be free.
        taken: dict[int, int] = {}
        for own in dialogue.own(real["sample"], self, range(len(items)), k):
            at, passed = choose(self, 0, len(items) - 1, own.__int__, None), []
            while at in taken:
                passed.append(at)
                at = taken[at]
            taken.update(dict.fromkeys([*passed, at], (at + 1) % len(items)))
        return [items[at] for at in taken]

    def choices(self: Any, items: Any, weights: Any = None, **named: Any) -> list[Any]:
        if weights is not None or named.get("cum_weights") is not None:
            return list(real["choices"](self, items, weights, **named))
        places = dialogue.own(real["choices"], self, range(len(items)), **named)
        return [items[choose(self, 0, len(items) - 1, own.__int__)] for own in places]

    def by_keyword(method: Callable[..., Any]) -> Callable[..., Any]:
        def renamed(self: Any, *arguments: Any, **named: Any) -> Any:
            first = [named.pop(it) for it in ("population", "x") if it in named]
            return method(self, *first, *arguments, **named)

        return renamed

    kind.randrange, kind._randbelow, kind.getrandbits = (
        randrange,
        _randbelow,
        getrandbits,
    )
    kind.random, kind.shuffle = fraction, by_keyword(shuffle)
    kind.sample, kind.choices = by_keyword(sample), by_keyword(choices)
    kind.seed, kind.getstate, kind.setstate = seed, getstate, setstate
    shared = vars(random)["_inst"]
    for name in set(random.__all__) & set(real):
        setattr(random, name, getattr(shared, name))
    # A generator that sets no seed of its own still follows twincheck's.
    random.seed(f"twincheck {dialogue.seed}")
    given = [word.replace("{seed}", str(dialogue.seed)) for word in sys.argv]
    sys.argv[:] = given if given != sys.argv else [*given, str(dialogue.seed)]
