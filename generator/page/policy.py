"""A page's Content-Security-Policy, and what a site's own templates ask for that it blocks."""

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from generator.spec.model import Page

_SELF = "'self'"
# The directive that rules each element's request. One that a policy lacks falls back to `default-src`.
_REQUESTS = {
    "//link[contains(@rel, 'stylesheet')]/@href": "style-src",
    "//link[contains(@rel, 'icon')]/@href | //img/@src | //image/@href | //video/@poster": "img-src",
    "//script/@src": "script-src",
    "(//iframe | //video | //audio | //source | //embed)/@src | //object/@data": "default-src",
    "//form/@action": "form-action",
    "//base/@href": "base-uri",
}
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript")
_LISTED, _ADDRESS_CHARACTERS = 6, 80


@dataclass(frozen=True)
class Policy:
    sources: dict[str, list[str]]  # by directive

    @classmethod
    def of(cls, style: str, scripts: Sequence[str], look: Page, *, live: bool) -> Self:
        """Allows no request, but to the hosts of the style sheets and the icon that the spec names."""
        hosts = sorted(set(map(_source_of, look.stylesheets)))
        # A style sheet may name the fonts and pictures of its own host, and of the page's.
        assets = sorted({*hosts, _SELF}) if hosts else []
        sources = {
            **dict.fromkeys(("default-src", "base-uri", "form-action"), ["'none'"]),  # noqa: RUF024
            "img-src": ["data:", *sorted({*assets, *map(_source_of, filter(None, [look.icon]))})],
            "font-src": ["data:", *assets],
            "style-src": [_hash_of(style), *hosts],
            "script-src": list(map(_hash_of, scripts)),
            "connect-src": [_SELF] * live,
        }
        return cls({directive: allowed for directive, allowed in sources.items() if allowed})

    def __str__(self) -> str:
        return "; ".join(" ".join([directive, *allowed]) for directive, allowed in self.sources.items())

    def blocked_in(self, html: str) -> str:
        """Lists what the page asks for in vain, with advice. It is empty if there is nothing."""
        from lxml import etree

        tree = etree.HTML(html.encode("utf-8", "replace"), etree.HTMLParser(encoding="utf-8", huge_tree=True))
        if tree is None or not tree.xpath("//meta[contains(@content, 'default-src')]"):
            return ""  # The site's own `base.html` may leave the policy out.
        blocked = list(dict.fromkeys(self._blocked(tree)))
        listed = ", ".join(blocked[:_LISTED])
        if len(blocked) > _LISTED:
            listed += f" and {len(blocked) - _LISTED} more"
        return listed and (
            f"{listed}. Name your site's `stylesheets` and `icon` under [page], or put styles in custom.css; "
            "no script of a template can run"
        )

    def _blocked(self, tree: Any) -> Iterator[str]:
        for path, directive in _REQUESTS.items():
            yield from self._refused(directive, tree.xpath(path))
        for style in tree.xpath("//style[text()]"):
            if _hash_of(style.text) not in self.sources["style-src"]:
                yield "a <style> element"
            else:
                yield from self._refused_in_css(style.text)
        for script in tree.xpath("//script[text()]"):
            is_code = script.get("type", "").lower() in _SCRIPT_TYPES
            if is_code and _hash_of(script.text) not in self.sources.get("script-src", ()):
                yield "a <script> element"
        for value in tree.xpath(
            "//@style | //@*[starts-with(name(), 'on')] | //@href[starts-with(., 'javascript:')]"
        ):
            yield f"the attribute {value.attrname} of <{value.getparent().tag}>"

    def _refused_in_css(self, css: str) -> Iterator[str]:
        import tinycss2

        for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
            keyword = getattr(rule, "lower_at_keyword", "")
            if keyword == "import":
                strings = [token.value for token in rule.prelude if token.type == "string"]
                yield from self._refused("style-src", [*strings, *_urls(rule.prelude)])
            else:
                directive = "font-src" if keyword == "font-face" else "img-src"
                yield from self._refused(directive, _urls(getattr(rule, "content", None) or ()))

    def _refused(self, directive: str, addresses: Iterable[str]) -> Iterator[str]:
        for address in map(str.strip, addresses):
            if address[:1] not in ("", "#") and _source_of(address) not in self.sources.get(directive, ()):
                yield address[:_ADDRESS_CHARACTERS]


def _urls(tokens: Iterable[Any]) -> Iterator[str]:
    for token in tokens:
        if token.type == "url":
            yield token.value
        elif token.type == "function" and token.lower_name == "url":
            yield from (argument.value for argument in token.arguments if argument.type == "string")
        else:
            yield from _urls(getattr(token, "content", None) or getattr(token, "arguments", ()))


def _hash_of(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _source_of(address: str) -> str:
    """The address as a policy names it: by its origin, by its scheme alone, or as the page's own host."""
    origin = re.match(r"([a-z][a-z\d+.-]*:)?(//[^/?#]*)?", address.lower())
    return (origin and origin[0]) or _SELF
