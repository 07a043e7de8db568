"""Words that say nothing of a topic."""

from functools import cache

import stopwordsiso

# The package's English list also holds topics ("computer", "research", "web"), so only these
# function words never count. The rest of its list merely makes poor names.
_ENGLISH = """
a about above across after again against all almost along already also although always am among an and
another any anybody anyone anything anyway are around as at away be became because become becomes been
before behind being below between beyond both but by came can cannot come comes could did do does doing done
down dr during each eg either else enough etc even ever every everyone everything few for from further get
gets getting go goes going gone got had has have having he her here hers herself him himself his how however
i ie if in indeed instead into is it its itself just least less let like made make makes making many may
maybe me might more most mr mrs ms much must my myself neither never no nobody none nor not nothing now of
off often oh ok on once one only onto or other others otherwise our ours ourselves out over own per perhaps
please quite rather really said same say saying says several shall she should since so some somebody someone
something sometimes still such than that the their theirs them themselves then there therefore these they
thing things this those though through throughout thus to told too toward towards two three four five six
seven eight nine ten under unless until up upon us very via vs was we well went were what whatever when
whenever where whereas whether which while who whoever whom whose why will with within without would yes yet
you your yours yourself amp nbsp quot http https www com html
"""
_JAPANESE = """
する なる ある いる できる いう 言う 思う 行う みる 見る やる くる 来る いく 行く ない よい いい
的 中 等
"""
_CALENDAR = """
january february march april may june july august september october november december jan feb mar apr jun
jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri
sat today yesterday tomorrow tonight day days week weeks month months year years hour hours minute minutes
pm gmt utc
平成 令和 昭和 午前 午後 月曜 火曜 水曜 木曜 金曜 土曜 日曜
"""
_PAGE_FURNITURE = """
advertisement article articles click comment comments copyright faq home homepage link links login
newsletter official online page pages post posted posts reserved site sites subscribe website welcome writes
wrote thanks people time way lot lots number kind sort fact case example information info encyclopedia free
new spokesman contact profile features download browse cookie cookies privacy inc llc use used using
following great best original
記事 関連 情報 詳細 ページ サイト リンク コメント 場合 今回 自分 こちら 写真 画像 紹介 執筆 編集
提供 登場 必要 感じ 本作 同社 皆さん 話題 人気 最新
"""
_LINKS = {"en": "of", "fr": "de du", "es": "de del", "pt": "de do da", "it": "di", "de": "von", "nl": "van"}
_KOREAN_ENDINGS = """
에서는 으로는 에서 으로 에게 까지 부터 보다 이다 하는 한다 했다 은 는 이 가 을 를 의 에 와 과
도 로
"""

ENGLISH_DETERMINERS = frozenset(
    [
        "the",
        "a",
        "an",
        "this",
        "these",
        "of",
        "for",
        "in",
        "on",
        "his",
        "her",
        "its",
        "their",
        "our",
        "your",
        "my",
        "with",
        "about",
    ]
)
KOREAN_ENDINGS = tuple(_KOREAN_ENDINGS.split())


@cache
def calendar_words(language: str) -> frozenset[str]:
    """Dates never make a name."""
    words = _CALENDAR.split()
    if language not in ("en", "ja"):
        from babel import Locale, localedata

        if localedata.exists(language):
            locale = Locale(language)
            words += [
                name for names in (locale.months, locale.days) for name in names["format"]["wide"].values()
            ]
    return frozenset(word.lower() for word in words)


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return frozenset(_ENGLISH.split())
    # Documents in any language quote English; in another script its function words cannot be confused.
    quoted = _ENGLISH if language in ("ja", "zh", "ko", "th", "ru", "ar", "el", "hi") else "the and with"
    return frozenset({*stopwordsiso.stopwords(language), *quoted.split(), *_JAPANESE.split()})


@cache
def poor_names() -> frozenset[str]:
    return frozenset({*stopwordsiso.stopwords("en"), *_PAGE_FURNITURE.split()})


def links(language: str) -> list[str]:
    """Small words that may stand inside a name, as in "Bank of England"."""
    return ["-", *_LINKS.get(language, "").split()]
