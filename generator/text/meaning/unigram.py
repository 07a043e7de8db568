"""The multilingual model's tokenizer. The library would take over half a second to index its vocabulary."""

import json
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

_FIRST, _LAST, _UNKNOWN = 0, 2, 3  # These are <s>, </s> and <unk>, after which the real pieces begin.
_WORD_START = "▁"
_WORD = re.compile(r"[^\s\x00-\x1f\x7f\u200b-\u200f\ufeff\ufffd▁]+")
_SHORT_PIECE, _LONGEST_PIECE = 3, 16
_WORDS_REMEMBERED = 2**15
_UNKNOWN_SCORE = -30  # It is below that of any piece.


class Unigram:
    """Splits each word into its likeliest pieces, as SentencePiece does, and gives at most `most` ids."""

    def __init__(self, path: Path, most: int) -> None:
        self._pieces, self._room = json.loads(path.read_bytes())["model"]["vocab"], most - 2
        self._ids = {piece: i for i, (piece, score) in enumerate(self._pieces) if score}
        self._openings = {piece[:_SHORT_PIECE] for piece in self._ids if len(piece) > _SHORT_PIECE}
        self._known = lru_cache(_WORDS_REMEMBERED)(self._split)

    def __call__(self, text: str) -> list[int]:
        ids: list[int] = []
        for word in _WORD.findall(unicodedata.normalize("NFKC", text)):
            if room := self._room - len(ids):
                ids += self._known(_WORD_START + word[: room * _LONGEST_PIECE])[:room]
        return [_FIRST, *ids, _LAST]

    def _split(self, word: str) -> list[int]:
        # For each place: the best score of what follows it, the first piece of that, and where it ends.
        best, find = [(0.0, _LAST, 0)] * (len(word) + 1), self._ids.get
        for start in reversed(range(len(word))):
            way = best[start + 1][0] + _UNKNOWN_SCORE, _UNKNOWN, start + 1
            reach = _LONGEST_PIECE if word[start : start + _SHORT_PIECE] in self._openings else _SHORT_PIECE
            for end in range(start + 1, min(start + reach, len(word)) + 1):
                piece = find(word[start:end])
                if piece and (score := self._pieces[piece][1] + best[end][0]) > way[0]:
                    way = score, piece, end
            best[start] = way
        ids, place = list[int](), 0
        while place < len(word):
            _, piece, place = best[place]
            if not (piece == _UNKNOWN and ids[-1:] == [_UNKNOWN]):
                ids.append(piece)
        return ids
