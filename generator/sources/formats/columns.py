"""Which column of a table holds what."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from generator.sources.formats.decoding import UnreadableError
from generator.spec.sources import Columns

# Folded names, the best first. A row's value comes from the first of them that it fills.
_USUAL = {
    "text": "text fulltext body content contents 本文 テキスト 内容 abstract abstractnote 抄録 "
    "要旨 要約 概要 postcontent summary description snippet 説明",
    "title": "title documenttitle articletitle posttitle headline タイトル 題名 表題 論文名 見出し 件名",
    "id": "id key eid",
    "url": "url link href permalink リンク doi",
    "query": "query queries クエリ 検索語",
    "date": "date published publicationdate datepublished 日付 公開日 発行日",
}


def folded(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff]", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Layout:
    """Column numbers, by role and by facet."""

    roles: dict[str, list[int]]
    facets: dict[str, int]


@dataclass(frozen=True)
class Wanted:
    columns: Columns
    facets: tuple[str, ...] = ()

    def score(self, header: Sequence[str]) -> int:
        """How many wanted columns a row would name as the header: none, unless it has a title or text."""
        roles = self._roles(header)
        return sum(map(bool, roles.values())) if roles["text"] or roles["title"] else 0

    def layout(self, header: Sequence[str]) -> Layout:
        names = [folded(name) for name in header]
        present = ", ".join(name[:40] for name in header[:40] if name) or "none"
        named = [name for role in Columns.model_fields for name in self._named(role) or ()]
        for name in (*named, *self.facets):
            if folded(name) not in names:
                raise UnreadableError(f'the spec names a column "{name}", but the columns are: {present}')
        if not self.score(header):
            raise UnreadableError(
                f"no column is called text, title, abstract or the like (the columns are: {present}); "
                'name yours under [source], as in columns = { text = "Comment" }'
            )
        return Layout(self._roles(header), {facet: names.index(folded(facet)) for facet in self.facets})

    def _named(self, role: str) -> list[str] | None:
        names = getattr(self.columns, role)
        return None if names is None else list(filter(None, [names] if isinstance(names, str) else names))

    def _roles(self, header: Sequence[str]) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, name in enumerate(header):
            places.setdefault(folded(name[:200]), []).append(place)
        roles = {}
        for role, usual in _USUAL.items():
            named = self._named(role)
            names = usual.split() if named is None else map(folded, named)
            roles[role] = [place for name in names for place in places.get(name, ())]
        return roles
