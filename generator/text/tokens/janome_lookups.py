"""janome, remembering its look-ups in the dictionary, which otherwise take more than half its time."""

import sys
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from janome.fst import FLAG_FINAL_ARC, FLAG_LAST_ARC
from janome.sysdic import chardef, connections, mmap_entries, unknowns
from janome.system_dic import MMapSystemDictionary
from janome.tokenizer import Tokenizer

_MOST_REMEMBERED = 2**18

# The dictionary's words are in transducers, whose outputs along a word add up to its entry's number.
_Path = tuple[int, "_State", bytes]  # a transducer, a state of it, and the output so far
_Entry = tuple[int, str, int, int, int]  # its number, its word, its left and right contexts, and its cost


class _State(NamedTuple):
    endings: tuple[bytes, ...]
    arcs: dict[int, tuple[bytes, int]]  # for each next byte, its output and the next state's address


class _Dictionary(MMapSystemDictionary):  # type: ignore[misc]
    def __init__(self, matcher: Any) -> None:
        super().__init__(mmap_entries(), connections, chardef.DATA, unknowns.DATA)
        remembered = lru_cache(_MOST_REMEMBERED)
        self._matcher = matcher
        self._state, self._prefix = remembered(self._read_state), remembered(self._follow)
        self.lookup_extra = remembered(super().lookup_extra)

    def lookup(self, s: bytes, matcher: object) -> list[_Entry]:
        """The entries of the words that a text starts with."""
        text, end = s.decode(), 1
        paths, entries = self._prefix(text[0])
        while paths and end < len(text):
            end += 1
            paths, entries = self._prefix(text[:end])
        return entries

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


def quick_tokenizer() -> Any:
    tokenizer = Tokenizer()
    tokenizer.sys_dic = _Dictionary(tokenizer.matcher)
    return tokenizer
