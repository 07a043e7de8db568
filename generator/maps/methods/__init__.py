"""The ways to make a map and to reshape it, behind one protocol."""

from collections.abc import Callable
from typing import Any

from generator.maps.methods.communities import CommunityMethod
from generator.maps.methods.keywords import KeywordMethod
from generator.maps.methods.protocol import Method
from generator.presets import Settings

METHODS: dict[str, Callable[[Settings], Method[Any]]] = {
    "communities": CommunityMethod,
    "keyword": KeywordMethod,
}


def method_for(settings: Settings) -> Method[Any]:
    return METHODS[settings.regions](settings)
