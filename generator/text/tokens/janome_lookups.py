"""janome's analysis at a third of the cost: look-ups are remembered, and the lattice holds only tuples."""

import sys
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from janome.fst import FLAG_FINAL_ARC, FLAG_LAST_ARC, Matcher
from janome.sysdic import all_fstdata, chardef, connections, mmap_entries, unknowns
from janome.system_dic import MMapSystemDictionary

_MOST_REMEMBERED = 2**18
_UNKNOWN = 2**30  # The numbers of the entries for unknown words start here.

# The dictionary's words are in transducers, whose outputs along a word add up to its entry's number.
_Path = tuple[int, "_State", bytes]  # a transducer, a state of it, and the output so far
_Entry = tuple[int, str, int, int, int]  # its number, its word, its left and right contexts, and its cost


class _State(NamedTuple):
    endings: tuple[bytes, ...]
    arcs: dict[int, tuple[bytes, int]]  # for each next byte, its output and the next state's address


class QuickJanome(MMapSystemDictionary):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(mmap_entries(), connections, chardef.DATA, unknowns.DATA)
        remembered = lru_cache(_MOST_REMEMBERED)
        self._matcher = Matcher(all_fstdata())
        self._state, self._prefix = remembered(self._read_state), remembered(self._follow)
        self._line, self._kinds = remembered(self._written), remembered(self._kinds_of)
        self._unknown = [(kind, *entry) for kind, entries in self.unknowns.items() for entry in entries]
        self._as_unknown = remembered(self._unknown_entries)

    def __call__(self, text: str) -> list[str]:
        """IPADIC's line for each word on the cheapest path."""
        # For each place, the words that end there: number, word, cost so far, next costs, and the one before.
        ending: list[list[Any]] = [[(0, "", 0, connections[0], None)], *([] for _ in text)]
        for place, befores in enumerate(ending):
            if befores:
                befores.sort(key=itemgetter(0))
                entries = self._starting(text, place) if place < len(text) else [(0, "", 0, 0, 0)]
                for number, word, left, right, cost in entries:
                    least = sys.maxsize
                    for before in befores:
                        if (total := before[2] + before[3][left]) < least:
                            least, best = total, before
                    ending[place + len(word)].append((number, word, least + cost, connections[right], best))
        lines = []
        while best[1]:
            lines.append(self._line(*best[:2]))
            best = best[4]
        return lines[::-1]

    def _starting(self, text: str, place: int) -> list[_Entry]:
        """The entries of the words that start at a place, with those for a word that the dictionary lacks."""
        end = place + 1
        paths, entries = self._prefix(text[place])
        while paths and end < len(text):
            end += 1
            paths, entries = self._prefix(text[place:end])
        is_known = bool(entries)
        for kind in self.get_char_categories(text[place]):
            rule = self.char_categories[kind]
            if rule["INVOKE"] or not is_known:
                end = place + 1
                last = len(text) if rule["GROUP"] else min(end + rule["LENGTH"], len(text))
                while end < last and kind in self._kinds(text[end]):
                    end += 1
                entries = entries + self._as_unknown(kind, text[place:end])
        return entries

    def _kinds_of(self, character: str) -> set[str]:
        kinds = self.get_char_categories(character)
        return set(kinds).union(*kinds.values())

    def _unknown_entries(self, kind: str, word: str) -> list[_Entry]:
        entries = enumerate(self._unknown, _UNKNOWN)
        return [(n, word, left, right, cost) for n, (own, left, right, cost, _) in entries if own == kind]

    def _written(self, number: int, word: str) -> str:
        if number >= _UNKNOWN:
            return f"{word}\t{self._unknown[number - _UNKNOWN][-1]},*,*,{word},*,*"
        return f"{word}\t{','.join(self.lookup_extra(number))}"

    def _follow(self, text: str) -> tuple[list[_Path], list[_Entry]]:
        """The paths that go on after a text, and the entries on the way."""
        if not text:
            return [(number, self._state(number, 0), b"") for number in range(self._matcher.dict_len)], []
        before, entries = self._prefix(text[:-1])
        paths = []
        for number, state, output in before:
            for byte in text[-1].encode():
                if not (arc := state.arcs.get(byte)):
                    break
                state, output = self._state(number, arc[1]), output + arc[0]
            else:
                paths.append((number, state, output))
        ended = [output + ending for _, state, output in paths for ending in state.endings]
        return [path for path in paths if path[1].arcs], entries + self._entries(ended) if ended else entries

    def _entries(self, outputs: list[bytes]) -> list[_Entry]:
        """Of those with the same contexts, such as a word's readings, only the cheapest can be chosen."""
        numbers = (int.from_bytes(output, sys.byteorder) for output in outputs)
        entries: list[Any] = sorted(
            ((n, *self._find_entry(n)) for n in numbers), key=itemgetter(4, 0), reverse=True
        )
        return list({entry[2:4]: entry for entry in entries}.values())

    def _read_state(self, transducer: int, address: int) -> _State:
        data, endings, arcs, flags = self._matcher.dict_data[transducer], (), {}, 0
        while not flags & FLAG_LAST_ARC:
            flags, byte, output, final_outputs, distance, size = self._matcher.next_arc(data, address)
            if flags & FLAG_FINAL_ARC:
                endings = tuple(final_outputs)
            else:
                arcs[byte] = output, address + distance
            address += size
        return _State(endings, arcs)
