"""Recognises login pages, error pages and bot checks that come with status 200, but not articles on them."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

LOGIN, REMOVED = "a login page", "says that the page is removed or not found"
BOT_CHECK = re.compile(
    r"checking your browser|verify(ing)? (that )?you are (a )?human|are you a (ro)?bot|just a moment\.\.\."
    r"|attention required|captcha|(unusual|suspicious|automated) (traffic|activity|requests?|access)"
    r"|you have been blocked|request (was |has been )?blocked|bots? (detect|protect|are not)|rate.limit"
    r"|too many requests|cloudflare ray|incapsula incident|errors\W+(#46;)?edgesuite",
    re.IGNORECASE,
)

_NOTICE_CHARACTERS = 400  # a longer text is more than a notice
_TITLED_NOTICE_CHARACTERS = 1000  # unless its title is a notice's too
_OPENING_CHARACTERS = 150
_BARE_CHARACTERS = 80
_NEEDS_SCRIPT = re.compile(
    r"(enable|turn on|activate|requires?|needs?)\b.{0,30}\b(javascript|js)\b"
    r"|javascript\b.{0,20}\b(disabled|required|enabled|turned off|not available)"
    r"|javascript\s*(を有効|が無効|が必要|をオン)|checking your browser|verify (that )?you are (a )?human",
    re.IGNORECASE,
)
_OBSTACLE_TITLE = re.compile(
    r"just a moment|attention required|security check|are you a (ro)?bot|too many requests|メンテナンス中"
    r"|(\w+ )?(down for|under|scheduled) maintenance|maintenance mode|we.ll be (right )?back( soon)?"
    r"|(50\d )?(service (temporarily )?unavailable|bad gateway|internal server error)"
)
_REMOVED_TITLE = re.compile(
    r"(oops\W*|sorry\W*)?(error\W*)?(4(04|10)( error)?|(4(04|10)\W*)?((this|that|the) )?"
    r"((page|post|article|content|file|nothing) )?(was |has been |is )?"
    r"((not |can.?t be |cannot be )found|(?<=nothing )found|removed|deleted|gone|no longer available))"
    r"|.{0,12}見つかりません(でした)?"
    r"|seite nicht gefunden|page (introuvable|non trouvée)|página no encontrada"
)
_REMOVAL = re.compile(
    r"(^|[\n.!:] ?)(sorry\W+(but )?|oops\W+|unfortunately\W+|we.re sorry\W+(but )?)?("
    r"(this|that|the) (requested )?(page|post|article|story|content|entry|item|document|video|listing|url)"
    r"( (that )?you[^.\n]{0,30}?)? ("
    r"(has been|was|is|have been) (permanently )?"
    r"(removed|deleted|withdrawn|taken down|unpublished|made private)"
    r"|is (now )?private|(is )?no longer (available|exists)|(does not|doesn.t) exist"
    r"|(could ?n.t|can ?n?.t|was ?n.t) (be )?found)"
    r"|we (could ?n.t|can ?n?.t) find (the|that|this) page|(404\W+)?page not found)"
    r"|(お探しの|この|指定された)(ページ|記事|投稿).{0,20}(削除され|見つかりません|存在しません|公開を?終了|非公開)"
    r"|(diese|die) (\w+ )?seite (wurde (nicht gefunden|entfernt|gelöscht)|existiert nicht)"
    r"|cette page (n.existe (pas|plus)|a été supprimée)|esta página (no existe|ha sido eliminada)",
    re.IGNORECASE,
)
_LOGIN_TITLE = re.compile(
    r"(please )?(sign|log) ?-?(in|on)( (to|with|or|required)\b.{0,40})?|(member|user|account|staff) login"
    r"|authentication required|ログイン(してください)?|サインイン|anmeld(en|ung)|connexion|iniciar sesión"
)
_LOGIN_DEMAND = re.compile(
    r"(sign|log) ?in to (continue|view|read|see|access)|must (be (logged|signed)|(log|sign)) in"
    r"|is password.protected|ログインが必要|ログインしてください",
    re.IGNORECASE,
)
_LOGIN_PATH = re.compile(
    r"/((wp-|service)?log[-_]?(in|on)|sign[-_]?in|sso|authorize|auth|sessions?/new)(\.\w+)?/?$", re.IGNORECASE
)
_WAY_BACK = re.compile(
    r"(^|&)(next|continue|service|from|dest\w*|\w*(return|redirect|callback)\w*)=", re.IGNORECASE
)


def is_login_redirect(address: str) -> bool:
    """True for the address of a login page that is told where to lead back to."""
    path, _, query = address.partition("?")
    return bool(_LOGIN_PATH.search(path) and _WAY_BACK.search(query))


def withdrawal(page: Mapping[str, Any], url: str) -> str:
    """The reason, if this is a login page or says that the page is gone; otherwise an empty string."""
    return REMOVED if _is_removed(page) else LOGIN if _is_login(page, url) else ""


def obstacle(page: Mapping[str, Any]) -> str:
    """The reason, if the page is only out of reach for the moment; otherwise an empty string."""
    if len(page["text"]) < _NOTICE_CHARACTERS and _NEEDS_SCRIPT.search(page["text"]):
        return "needs JavaScript"
    is_notice = len(page["text"]) < _TITLED_NOTICE_CHARACTERS and _is_titled(page, _OBSTACLE_TITLE)
    return "a check for bots, or a notice of an outage" if is_notice else ""


def _is_removed(page: Mapping[str, Any]) -> bool:
    text = page["text"]
    says_so = bool(_REMOVAL.search(text[:_OPENING_CHARACTERS]))
    if _is_titled(page, _REMOVED_TITLE):
        return says_so or len(text) < _NOTICE_CHARACTERS
    return says_so and len(text) < _NOTICE_CHARACTERS


def _is_login(page: Mapping[str, Any], url: str) -> bool:
    text, has_form = page["text"], page.get("asks_password", False)
    is_bare = len(text) < _BARE_CHARACTERS
    demands = len(text) < _NOTICE_CHARACTERS and bool(_LOGIN_DEMAND.search(text[:_OPENING_CHARACTERS]))
    if _is_titled(page, _LOGIN_TITLE):
        return is_bare or demands or (has_form and len(text) < _TITLED_NOTICE_CHARACTERS)
    if _LOGIN_PATH.search(urlsplit(url).path):
        return not text or demands or (has_form and len(text) < _NOTICE_CHARACTERS)
    return (has_form and (is_bare or demands)) or (is_bare and demands)


def _is_titled(page: Mapping[str, Any], pattern: re.Pattern[str]) -> bool:
    """Whether the title or the first line matches, once any name of the site is split off."""
    titles = f"{page['title']}|{page['text'][:_OPENING_CHARACTERS].partition(chr(10))[0]}".lower()
    return any(pattern.fullmatch(part.strip(" .!…。")) for part in re.split(r"\s[-–—·•»‹]\s|[|｜]", titles))
