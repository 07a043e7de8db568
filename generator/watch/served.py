"""Pages as they are served. None of this is ever written to `output/`."""

import json
from html import escape
from pathlib import Path
from urllib.parse import quote

from generator.languages import english
from generator.page.render import BUILT_IN, phrase_script
from generator.publish.output import read_stamp
from generator.watch.state import SiteState


def live_html(state: SiteState, name: str) -> bytes:
    return (state.pages[name].html + _state(state, name)).encode("utf-8", "replace")


def waiting_html(state: SiteState, name: str, output: Path) -> bytes:
    """For a page that has not built since watch began: its error, over an earlier build if there is one."""
    # The spec or the catalogue may be what is broken, so this page is always in English.
    script = phrase_script(english(), ["watch"]) + (BUILT_IN / "dist" / "live.js").read_text("utf-8")
    style = "iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0 }"
    earlier = f'<iframe title="The last good page" src="./{quote(name)}?live=file"></iframe>'
    return (
        f"<!doctype html><title>{escape(name)}</title><style>{style}</style>"
        f"<body>{earlier if read_stamp(output / name) else ''}{_state(state, name)}"
        f"<script type=module>{script}</script>"
    ).encode()


def _state(state: SiteState, name: str) -> str:
    """Tells the page which version it is, so that it cannot miss a build that ends while it loads."""
    return f'<div id="somsite-state" hidden>{escape(json.dumps(state.for_browser(name)))}</div>'
