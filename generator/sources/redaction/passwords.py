"""Finds passwords and keys by what stands beside them: a label, a command's option or a table's heading."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from generator.sources.redaction.keys import SHORTEST_KEY, reads_as_words
from generator.sources.redaction.personal_data import YEAR, Span

# Every match of _LABEL starts with one of these, and a search for a fixed string is quick.
_LABEL_STARTS = ("pass", "pw", "kennwort", "secret", "token", "key", "bearer", "pin", "cvv", "cvc")
_WIDE_LABEL_STARTS = ("contraseña", "Contraseña", "密码", "パスワード", "暗証番号")
_LABEL = r"""
    (?: (?P<password> pass(?:word|wd|wort|phrase|code) | pwd | (?<![a-z])pw | pw(?==) | (?<=mot\ de\ )passe
                    | kennwort | contraseña | 密码 | パスワード | 暗証番号 )
      | (?<![a-z])(?P<code> pin(?:\ code|\ number)? | cvv | cvc )
      | (?P<word> pass | secret | token | bearer | key(?:_base)? ) )"""
_LABELLED = re.compile(
    _LABEL
    + r"""(?![a-z]) ["'*]{0,2} (?:\ (?:for|to|of|on)(?:\ [\w.@'-]{1,40}){1,4}?(?=:|\ is\ |\ was\ ))?
        (?: (?P<sign> [ \t]{0,9} (?:=>?|:=|[:：]|は) \*{0,2} \s{0,9} )
          | (?P<verb> \ (?:is|was|ist|est)(?:\ now|\ still)?:?\ ) | [ \t]{1,9} )
        (?: (?P<quote> ["'`] | [“‘「] )
            (?P<quoted> (?:(?!(?P=quote))[^\n”’」]|’(?=\w)){1,200} ) (?=(?P=quote)|[”’」])
          | (?P<bare> (?(sign) (?-i:[a-z]+(?:\ [a-z]+){1,4}) (?=\.?(?:\n|$)|\.\ ) | (?!) )   # a passphrase
                    | (?:[!-~]|[^\W\u3000-\uffff]){1,200} ) )""",
    re.IGNORECASE | re.VERBOSE,
)
_HEADING = re.compile(rf"(.*{_LABEL}) s? (?:\ ?\([^()]*\))?", re.IGNORECASE | re.VERBOSE)
# After these, "key", "secret" and "token" name a credential, as in "client secret" and "apiKey".
_QUALIFIER = re.compile(
    r"(?:api|secret|access|private|auth|client|app|consumer|signing|encryption|refresh|jwt)[ _-]?$",
    re.IGNORECASE,
)
_CODE = re.compile(r"[A-Za-z_][\w.:]*[(\[]|\$[{(A-Z]|[<{]")  # a call, a variable or a placeholder
_NO_WORD = re.compile(r"[A-Za-z].*\d|\d.*[A-Za-z]{3}|[a-z][A-Z].*[a-z][A-Z]|\w[!@#$%^&*]+\w")
_CLAUSE_END = re.compile(r"[ \t\r]*(?:\n|\Z)| (?:and|but) ")
_OPTION_BEFORE = re.compile(r"(?<![\w-])--(?:\w+-)*$")
_ONE_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_MORE_WORDS = re.compile(r",? \w+\b(?![:=])")
# What is said of passwords, as in "The password is required."
_DESCRIPTION = re.compile(
    r".*(?:ed|ing|ble|ive|al|ent|ant|ry|ly|less)|(?:in)?(?:correct|valid|secure)"
    r"|wrong|weak|strong|long|short|empty|blank|safe|set|lost|known|stolen|forgotten|reset|hidden|enough|dead"
)
# A colon starts a clause, and no value, in "a password: when you log in" and "Forgot password: next steps".
_OPENS_A_CLAUSE = re.compile(r"(?:wh(?:at|y|en|ere|ich|o)|how|the|an?|is|it|if|no|not|you|your) ", re.I)
_TOPIC_BEFORE = re.compile(r"\b(?:forgot(?:ten)?|lost|reset|change) (?:(?:your|my|a|the) )?$", re.IGNORECASE)
_SHORTEST_VALUE, _SHORTEST_CODE = 6, 3
_CONTEXT_CHARACTERS, _HEADING_CHARACTERS = 30, 60

# For each program, the option that takes a password. mysql's must touch its value.
_OPTIONS = {
    **dict.fromkeys(("mysql", "mariadb"), r"-p"),
    **dict.fromkeys(("sshpass", "mongo", "docker login", "podman login", "az login"), r"-p ?"),
    "curl": r"""(?:-[a-zA-Z]*[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:]{0,100}:""",
    "redis-cli": r"-a ",
    "authorization:": r"basic ",
}
_COMMANDS = {
    program: re.compile(
        rf"""[\w: -]{{{len(program)}}}(?:\\\n|.){{0,300}}?\s(?:{option})"""
        r"""(?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"'$-][^\s"']{0,200})""",
        re.IGNORECASE if program.endswith(":") else 0,
    )
    for program, option in _OPTIONS.items()
}
# In SQL, XML and PHP's settings, no sign stands between a password and its label.
_COMMANDS |= {
    start: re.compile(pattern, re.IGNORECASE)
    for start, pattern in {
        "identified ": r"identified (?:with \w{1,40} )?by '(?P<value>[^'\n]{1,200})'",
        "<password>": r"<password>(?P<value>[^<\s$][^<\n]{0,200})</password>",
        "define(": r"""define\( ?["']\w{0,40}(?:password|secret|_key|_salt)["'], {0,20}(["'])"""
        r"(?P<value>[^\n]{1,200}?)\1 ?\)",
    }.items()
}
_PIPED_ROWS = re.compile(r"(?:^(?:[^\n|]*+\|[^\n]*+|\+[-=+]++)(?:\n|\Z)){2,}+", re.MULTILINE)
_PIPED_ROW = re.compile(r"^[ \t]*+\|?+([^|\n]*+\|.*)", re.MULTILINE)
_PIPED_CELL = re.compile(r"(?=[^\n]) *+([^|\n]*+)\|?")


def passwords(text: str, *, is_title: bool = False) -> Iterator[Span]:
    """Where each password or key stands in the text."""
    lower = text.encode("ascii", "replace").lower().decode()  # Unlike `str.lower`, this moves no character.
    labels = [*_occurrences(_LABEL_STARTS, lower), *_occurrences(_WIDE_LABEL_STARTS, text)]
    for _, start in labels:
        if (found := _LABELLED.match(text, start)) and _Labelled(found, is_title).is_secret():
            yield found.span("quoted" if found["quote"] else "bare")
    commands = (_COMMANDS[program].match(text, start) for program, start in _occurrences(_COMMANDS, lower))
    yield from (one.span("value") for one in commands if one)
    if labels and "|" in text:
        yield from _in_piped_tables(text)


def _occurrences(parts: Iterable[str], text: str) -> Iterator[tuple[str, int]]:
    for part in filter(text.__contains__, parts):
        start = -1
        while (start := text.find(part, start + 1)) >= 0:
            yield part, start


@dataclass(frozen=True)
class _Labelled:
    """A match of _LABELLED, which may be a secret or an ordinary sentence."""

    found: re.Match[str]
    is_title: bool

    @property
    def before(self) -> str:
        return self.found.string[max(self.found.start() - _CONTEXT_CHARACTERS, 0) : self.found.start()]

    @property
    def value(self) -> str:
        return self.found["quoted"] or self.found["bare"].rstrip(".,;:!?)")

    @property
    def is_assigned(self) -> bool:
        """True for `label=value`, `label: "value"` and `--label value`, which are code and not prose."""
        sign = self.found["sign"] or ""
        is_option = bool(_OPTION_BEFORE.search(self.before)) and not self.value.startswith("-")
        return "=" in sign or is_option or bool(sign and self.found["quote"])

    @property
    def goes_on(self) -> bool:
        """Whether more words follow the first one of the value."""
        return " " in self.value or bool(_MORE_WORDS.match(self.found.string, self.found.end()))

    def is_secret(self) -> bool:
        """The weaker the label, the less like a word its value must be."""
        found, value = self.found, self.value
        if value.isdigit() and not found["word"]:
            is_year = YEAR.match(value) and (
                self.goes_on if self.is_title else not (found["sign"] or found["verb"])
            )
            return len(value) >= _SHORTEST_CODE and bool(found["code"] or not is_year)
        if found["password"]:
            return self._is_password()
        if self._names_a_credential() and len(value) >= _SHORTEST_VALUE and not _CODE.match(value):
            return self._is_plain_word_stated() or self._is_unlike_words()
        is_key = found[0].lower().startswith("key")
        is_own_word = (
            self.before.endswith((" ", "_", "-")) if is_key else not re.search("[A-Za-z]$", self.before)
        )
        return is_own_word and self._is_unlike_words()

    def _names_a_credential(self) -> bool:
        """The words "key", "secret" and "token" do so only if they are qualified, or name a variable."""
        label = self.found["word"] or "key"
        is_prose = self.before[-1:].isalpha() or (label.istitle() and "=" not in (self.found["sign"] or ""))
        is_variable = self.before.endswith("_") or (self.is_assigned and not is_prose)
        return bool(_QUALIFIER.search(self.before)) or (is_variable and not label.lower().startswith("key"))

    def _is_password(self) -> bool:
        value = self.value
        if self.found["verb"] and not self.found["quote"]:
            is_plain = value.islower() or (self.is_title and value.istitle())
            return not (is_plain and _ONE_WORD.fullmatch(value)) or self._is_plain_word_stated()
        return self._is_plain_word_stated() or self._is_unlike_words()

    def _is_plain_word_stated(self) -> bool:
        """Whether the sentence gives its value away so clearly that even an ordinary word is the secret."""
        found = self.found
        if self.is_assigned or (found["verb"] and found["quote"]):
            return True
        if found["verb"]:
            ends_clause = self.value != found["bare"] or bool(_CLAUSE_END.match(found.string, found.end()))
            return (
                ends_clause
                and bool(_ONE_WORD.fullmatch(self.value))
                and not _DESCRIPTION.fullmatch(self.value.lower())
            )
        return bool(found["sign"]) and not self._is_a_clause()

    def _is_a_clause(self) -> bool:
        """Whether ordinary words follow the label's colon. In a title, several such words are a subtitle."""
        found = self.found
        if not re.fullmatch(r"[A-Za-z][a-z' -]*", self.value):
            return False
        is_subtitle = self.is_title and self.goes_on and not found[0].lower().startswith("passphrase")
        opens_a_clause = _OPENS_A_CLAUSE.match(found.string, found.start("bare"))
        return bool(is_subtitle or opens_a_clause or _TOPIC_BEFORE.search(self.before))

    def _is_unlike_words(self) -> bool:
        found, value = self.found, self.value
        is_stated = found["password"] or found["sign"] or found["verb"] or len(value) >= SHORTEST_KEY
        in_a_sentence = self.is_title or (not found["password"] and (found["verb"] or self.goes_on))
        is_prose = in_a_sentence and reads_as_words(value)
        return bool(is_stated and len(value) >= _SHORTEST_VALUE and _NO_WORD.search(value) and not is_prose)


def secret_cells(rows: Sequence[Sequence[str]]) -> Iterator[tuple[int, int, str]]:
    """The row and column of each cell that a heading such as "Password" gives away.

    The heading is the top of its column or, in a row of two cells, the first. With each place comes the
    cell's text behind its heading, which a reader that flattens the table must write for it to be masked.
    """
    tops = [_label_in(top) for top in rows[0]] if rows else []
    for number, row in enumerate(rows):
        beside = _label_in(row[0]) if len(row) == 2 else ""
        for column, written in enumerate(row):
            above = tops[column] if number and column < len(tops) else ""
            if (label := (beside if column else "") or above) and written.strip("-:= \n"):
                labelled = f"{label}: “{' '.join(re.sub('[“”’」]', ' ', written).split())}”"
                if any(passwords(labelled)):
                    yield number, column, labelled


def _label_in(heading: str) -> str:
    """The heading up to the end of its label, as in "Admin password" for "Admin passwords (old)"."""
    found = _HEADING.fullmatch(heading.strip(" \n:*`")) if len(heading) <= _HEADING_CHARACTERS else None
    return found[1] if found else ""


def _in_piped_tables(text: str) -> Iterator[Span]:
    """Finds the secret cells of tables that are still written with bars, as in a plain text."""
    for table in _PIPED_ROWS.finditer(text):
        lines = _PIPED_ROW.finditer(text, *table.span())
        rows = [list(_PIPED_CELL.finditer(text, *line.span(1))) for line in lines]
        for row, column, _ in secret_cells([[cell[1].rstrip() for cell in row] for row in rows]):
            cell = rows[row][column]
            yield cell.start(1), cell.start(1) + len(cell[1].rstrip())
