"""Words that say nothing of a topic."""

from functools import cache

import stopwordsiso

from generator.text.tokens.negators import GRAMMARS
from generator.text.tokens.splitting import with_whole_vowels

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
you your yours yourself http https www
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
# Widely written languages that the package lacks. Its Thai list comes from news, and lacks the particles
# and pronouns of speech.
_UNLISTED = {
    "th": """ครับ คับ ค่ะ คะ จ้ะ จ๊ะ จ้า ฮะ นะ น่ะ นะคะ สิ ซิ ล่ะ ละ แหละ เถอะ หน่อย หรอก เหรอ หรอ ไหม มั้ย เนอะ จัง
        ผม ฉัน ดิฉัน คุณ เธอ ท่าน มัน เค้า นี่ นั่น ที่นี่ ไหน ทำไม ยังไง อย่างไร แค่ ค่อย ๆ""",
    "ta": """அந்த இந்த எந்த அது இது அவை இவை அவர் இவர் அவர்கள் அவன் அவள் நான் நாம் நாங்கள் நீ நீங்கள் என் தன் தனது
        அதன் இதன் அதை இதை அவரது ஒரு ஓர் பல சில மற்ற எல்லா அனைத்து மற்றும் அல்லது ஆனால் எனவே மேலும் என என்று என்ற
        என்பது என்னும் எனும் ஆகும் ஆகிய ஆக உள்ள உள்ளது உள்ளன உண்டு இல்லை அல்ல இருந்து இருந்த இருந்தது இருக்கும்
        இருக்கிறது வேண்டும் முடியும் கொண்டு கொண்ட பற்றி போது போல போன்ற வரை முதல் பின் பின்னர் பிறகு முன் மூலம் மீது
        மிக மிகவும் மட்டும் தான் கூட இங்கு அங்கு என்ன ஏன் எப்படி இன்று நேற்று நாளை இப்போது""",
    "te": """ఈ ఆ ఒక ఇది అది ఇవి అవి నేను మేము మీరు అతను ఆమె వారు ఆయన తన మరియు లేదా కానీ కూడా అని అనే అయితే ఉంది
        ఉన్న ఉన్నాయి ఉంటుంది లేదు కాదు కోసం గురించి నుండి నుంచి వరకు ద్వారా తర్వాత యొక్క లో చాలా కొన్ని అన్ని""",
    "kn": """ಈ ಆ ಒಂದು ಇದು ಅದು ಇವು ಅವು ನಾನು ನಾವು ನೀವು ಅವರು ಅವರ ತನ್ನ ತಮ್ಮ ಮತ್ತು ಹಾಗೂ ಅಥವಾ ಆದರೆ ಕೂಡ ಎಂದು ಎಂಬ ಇದೆ
        ಇವೆ ಇಲ್ಲ ಅಲ್ಲ ಆಗಿದೆ ಬಗ್ಗೆ ಮೇಲೆ ಮೂಲಕ ನಂತರ ಬಹಳ ಕೆಲವು ಎಲ್ಲಾ""",
    "ml": """ഈ ആ ഒരു ഇത് അത് ഇവ അവ ഞാൻ നാം നിങ്ങൾ അവൻ അവൾ അവർ അദ്ദേഹം തന്നെ എന്ന എന്ന് എന്നാൽ എന്നീ അല്ലെങ്കിൽ ആണ്
        ഉണ്ട് ഉള്ള ഇല്ല അല്ല ആയി ആയിരുന്നു നിന്ന് വരെ മുതൽ ശേഷം വേണ്ടി വളരെ ചില എല്ലാ മറ്റ്""",
    "pa": """ਇਹ ਉਹ ਇਸ ਉਸ ਇੱਕ ਮੈਂ ਅਸੀਂ ਤੁਸੀਂ ਆਪਣੇ ਦਾ ਦੀ ਦੇ ਦੀਆਂ ਨੂੰ ਨੇ ਤੋਂ ਵਿੱਚ ਵਿਚ ਤੇ ਨਾਲ ਲਈ ਅਤੇ ਜਾਂ ਪਰ ਵੀ ਹੀ ਕਿ ਜੋ
        ਹੈ ਹਨ ਸੀ ਸਨ ਨਹੀਂ ਹੋ ਕਰ ਕੀਤਾ ਗਿਆ ਬਹੁਤ ਕੁਝ""",
    "ne": """यो त्यो यस ती यी एक एउटा म हामी तपाईं उनी उनले आफ्नो र वा तर तथा पनि नै को का की मा ले लाई बाट लागि छ
        छन् हो थियो छैन भएको हुने गरेको गर्न गर्ने भने भन्ने धेरै केही सबै""",
}
_LINKS = {"en": "of", "fr": "de du", "es": "de del", "pt": "de do da", "it": "di", "de": "von", "nl": "van"}
_DETERMINERS = "the a an this these of for in on his her its their our your my with about"
# These are left of the usual ways to decline a question, once the stop words are gone.
_DECLINING = """
comment comments idea opinion answer response feedback know dont dunno idk sure unsure unknown applicable
available na nil null nan nope nah okay add think thanks thank moment tbd asdf
特に とくに なし ナシ 無し 無い 特 不明 無回答 回答 コメント ノーコメント 該当 意見 わかる 分かる 思いつく
"""

DECLINING = frozenset(_DECLINING.split())
AFTER_LATIN = "\u0370"  # the first letter of any other script
ENGLISH_DETERMINERS = frozenset(_DETERMINERS.split())
ENGLISH_PARTICLES = frozenset(["up", "down", "out", "off"])  # which end a phrase, as in "top up"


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
    negators = GRAMMARS[language].negators.split() if language in GRAMMARS else []
    if language == "en":
        return frozenset([*_ENGLISH.split(), *negators])
    # Documents in any language quote English; in another script its function words cannot be confused.
    own = {*stopwordsiso.stopwords(language), *_UNLISTED.get(language, "").split(), *negators}
    is_latin = 2 * sum(word[0] < AFTER_LATIN for word in own) >= len(own)
    quoted = "the and with" if is_latin else _ENGLISH
    return frozenset(map(with_whole_vowels, {*own, *quoted.split(), *_JAPANESE.split()}))


@cache
def poor_names() -> frozenset[str]:
    return frozenset(stopwordsiso.stopwords("en"))


def links(language: str) -> list[str]:
    """Small words that may stand inside a name, as in "Bank of England"."""
    return ["-", *_LINKS.get(language, "").split()]
