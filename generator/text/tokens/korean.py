"""Korean words without their particles and endings.

The analyzers' dictionaries take tens of megabytes, so this goes by grammar. A noun is followed by particles,
or by a verb such as 하다 that makes a predicate of it. Every other predicate shows by its ending.
"""

import re
from collections.abc import Container

from generator.text.tokens import Role

_FINALS = 28  # Unicode lists each syllable with all of its final consonants in turn; the first has none.
_RIEUL, _SSANGSIOT = 8, 20


def _syllables(finals: Container[int]) -> str:
    return (
        f"[{''.join(chr(c) for c in range(ord('가'), ord('힣') + 1) if (c - ord('가')) % _FINALS in finals)}]"
    )


# Most particles have one form after a vowel and one after a consonant, so 전문가 and 디스플레이 stay whole.
_PARTICLES = re.compile(
    rf"""(?<=..) (?: 들[이은을의과도만]?
      | (?: 들?(?:에서|에게|한테|에|까지|부터|보다|처럼|마다|조차|밖에)
          | 으로 | (?<={_syllables((0, _RIEUL))})로 )
        (?:부터|서|써)? [는도만의]?
      | (?<={_syllables((0,))}) (?:[가는를와랑]|와[는의]|라는|라고|예요)
      | (?<={_syllables(range(1, _FINALS))}) (?:[이은을과]|과[는의]|이(?:나|랑|다|며|고|라는|라고|에요))
      | 만[이은을]? | [의도] )$""",
    re.VERBOSE,
)
_LIGHT_VERB = re.compile(
    r"""(?<=..) (?: [했됐합됩입]니 | [했됐] | 이었 | 받[았으은는을고지아습기게]
      | 시[키켜켰] | 드[립렸려] | 스[럽러]
      | [하되](?:[고는며면지다게기여나니네던더도려세시셨겠었어자죠]|$) | [해돼](?:[서도야요주줘준줍]|$)
      | [한할된될](?:[다까지수]|$) )""",
    re.VERBOSE,
)
# No noun has a syllable that ends in ㅆ, which marks a tense.
_ENDING = re.compile(
    rf"(?<={_syllables((_SSANGSIOT,))})|(?<=.)(?:습?니[다까]|[어아세나네]요|지만|[는은]데|[으려]면|[어아]서)$"
)
_AUXILIARY = re.compile(r"[했됐있없않싶같]|[합됩입]니|[하되](?:[고는면지게]|었)|[해돼][서야요]|주세요")


def read_korean(word: str) -> tuple[str, str, Role]:
    """The word as a name would show it, its stem, and its role."""
    if _AUXILIARY.match(word):
        return word, word, Role.STOP
    if verb := _LIGHT_VERB.search(word):
        noun = word[: verb.start()]
    elif ending := _ENDING.search(word):
        return word, word[: ending.start()], Role.PLAIN
    else:
        noun = _PARTICLES.sub("", word)
    # A noun may end as a particle does. Stemming again makes one term of 고양이 and 고양이가.
    return noun, _PARTICLES.sub("", noun), Role.WORD
