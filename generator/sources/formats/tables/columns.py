"""Decides which column of a table holds the title, the text, the link and so on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from generator.sources.formats.decoding import UnreadableError
from generator.sources.formats.values import folded
from generator.sources.literature import paper_columns
from generator.spec.sources import Columns

# Folded names, the best first. A row's value comes from the first of them that it fills.
_USUAL = {
    "text": "text fulltext body content contents 本文 テキスト 内容 abstract abstractnote 抄録 "
    "要旨 要約 概要 summary description snippet 説明",
    "title": "title headline タイトル 題名 表題 論文名 見出し 件名",
    "id": "id key eid",
    "url": "url link href permalink リンク doi",
    "query": "query queries クエリ 検索語",
    "references": "references internalreferences citedreferences referencedworks cites linksto 引用文献",
    "date": "date published publicationdate datepublished 日付 公開日 発行日 "
    "publicationyear year 発行年 出版年",
}
# These are read only where a table has no column of the names above. In one of papers they date the record.
_OTHER_DATES = (
    "publishedat publishdate pubdate postedat posted dateposted createdat created createdon createddate "
    "datecreated creationdate createdtime createdutc submittedat submitted submitdate datesubmitted "
    "recordeddate reviewdate datetime timestamp "
    "投稿日 投稿日時 作成日 作成日時 回答日 回答日時 日時 タイムスタンプ"
)
_NAME_CHARACTERS = 200
_LISTED_NAMES, _LISTED_CHARACTERS = 40, 40  # in a message

# What may stand before a usual name, as in "Article text". Not any word: "Source title" is a journal's.
_QUALIFIERS = "article document post page paper story news item main body full 記事 論文 文書 ページ"


def _usual_names(role: str) -> list[str]:
    qualifiers = ["", *_QUALIFIERS.split()]
    return list(dict.fromkeys(before + name for name in _USUAL[role].split() for before in qualifiers))


_NAMES = {role: _usual_names(role) if role in _USUAL else [] for role in Columns.model_fields}
_PAPER_NAMES = {role: usual + paper_columns.NAMES.get(role, "").split() for role, usual in _NAMES.items()}
_PAPER_NAMES["url"] = [*paper_columns.DOIS, *_PAPER_NAMES["url"]]


@dataclass(frozen=True)
class Layout:
    """The numbers of the columns that fill each role and each facet."""

    roles: dict[str, list[int]]
    facets: dict[str, list[int]]
    names: Sequence[str]  # folded
    hidden: frozenset[int]

    @cached_property
    def lists_papers(self) -> bool:
        return paper_columns.lists_papers(self.names)

    @cached_property
    def has_paper_fields(self) -> bool:
        return any(self.roles[role] for role in paper_columns.PAPER_FACETS)

    @cached_property
    def is_scholarly(self) -> bool:
        return self.lists_papers or any("abstract" in self.names[place] for place in self.roles["text"])

    @property
    def used(self) -> set[int]:
        return {place for places in (*self.facets.values(), *self.roles.values()) for place in places}

    def described(self, header: Sequence[str]) -> str:
        """Tells the author which columns were read, since they are guessed from their names."""
        used = self.used
        unread = _listed(
            [name for place, name in enumerate(_noted(header, self.hidden)) if place not in used]
        )
        roles = "; ".join(
            f"{role} = {_listed([header[place] for place in places])}"
            for role, places in self.roles.items()
            if places
        )
        advice = (
            '\n  No text column, so only titles are mapped; name one under [source]: columns.text = "NAME"'
        )
        lacks_text = bool(unread) and not self.roles["text"]
        return f"Columns: {roles}" + f". Not read: {unread}" * bool(unread) + advice * lacks_text


def _noted(header: Sequence[str], hidden: frozenset[int]) -> list[str]:
    return [f"{name} (hidden)" if name and place in hidden else name for place, name in enumerate(header)]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(name[:_LISTED_CHARACTERS] for name in names[:_LISTED_NAMES] if name)


@dataclass(frozen=True)
class Wanted:
    columns: Columns
    facets: tuple[str, ...] = ()
    group: str = ""  # It becomes a facet if there is such a column.

    @property
    def names(self) -> list[str]:
        """The names of the columns that the spec asks for."""
        return [*(name for role in Columns.model_fields for name in self._named(role) or ()), *self.facets]

    @property
    def sought(self) -> list[str]:
        """Those, and the one that may be absent."""
        return [*self.names, *filter(None, [self.group])]

    def score(self, header: Sequence[str]) -> int:
        """How many roles this row would fill if it were the header. Without a title or text, it is 0."""
        roles = self._roles(header)
        return sum(map(bool, roles.values())) if roles["text"] or roles["title"] else 0

    def layout(self, header: Sequence[str], hidden: frozenset[int]) -> Layout:
        """A hidden column is read only if the spec names it."""
        names, roles = [folded(name) for name in header], self._roles(header, hidden)
        present = _listed(_noted(header, hidden)) or "none"
        for name in self.names:
            if folded(name) not in names:
                raise UnreadableError(f'a setting names a column "{name}", but the columns are: {present}')
        if not (roles["text"] or roles["title"]):
            raise UnreadableError(
                f"no column is called text, title, abstract or the like (the columns are: {present}); "
                'name yours under [source], as in columns = { text = "Comment" }; '
                'in Python, columns={"text": "Comment"}'
            )
        is_new = self.group and folded(self.group) in {*names} - {*map(folded, self.facets)}
        published = [*self.facets, *[self.group] * bool(is_new)]
        facets = {facet: _shown(_places(names)[folded(facet)], hidden) for facet in published}
        return Layout(roles, facets, paper_columns.spelt_out(names), hidden)

    def _named(self, role: str) -> list[str] | None:
        names = getattr(self.columns, role)
        return None if names is None else list(filter(None, [names] if isinstance(names, str) else names))

    def _roles(self, header: Sequence[str], hidden: frozenset[int] = frozenset()) -> dict[str, list[int]]:
        written = [folded(name[:_NAME_CHARACTERS]) for name in header]
        meant = paper_columns.spelt_out(written)
        usual = _PAPER_NAMES if paper_columns.lists_papers(meant) else _NAMES
        by_written, by_meant = _places(written), _places(meant, hidden)
        roles = {}
        for role in usual:
            named = self._named(role)
            names, places = (usual[role], by_meant) if named is None else (map(folded, named), by_written)
            roles[role] = [place for name in dict.fromkeys(names) for place in places.get(name, ())]
        if not roles["date"] and self.columns.date is None and usual is _NAMES:
            roles["date"] = next((by_meant[name] for name in _OTHER_DATES.split() if name in by_meant), [])
        return roles


def _shown(places: list[int], hidden: frozenset[int]) -> list[int]:
    """Of several columns of one name, a hidden one is read only if all are hidden."""
    return [place for place in places if place not in hidden] or places[:1]


def _places(names: Sequence[str], hidden: frozenset[int] = frozenset()) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        if place not in hidden:
            places.setdefault(name, []).append(place)
    return places
