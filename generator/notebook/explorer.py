"""The scene with its controls. Clicks and steps come back to Python, which retrains the map."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any, Generic, Protocol, Self, TypeVar

import ipywidgets as widgets
import pythreejs as three

from generator.documents import safe_link
from generator.errors import SomsiteError
from generator.maps.view import View
from generator.notebook import scene
from generator.steps import KINDS, Kind, Step

_WIDTH, _HEIGHT = 720, 480
_LISTED_DOCUMENTS = 50
_UNTITLED_CHARACTERS = 100
_FIELD_OF_VIEW = 35
_CAMERA = (0, 1.3, 1.1)  # times the map's span


class SteppableMap(Protocol):
    """What the widget needs of the API's map."""

    title: str
    view: View

    @property
    def steps(self) -> tuple[str, ...]: ...

    def apply(self, *steps: str) -> Self: ...


M = TypeVar("M", bound=SteppableMap)


class Explorer(widgets.VBox, Generic[M]):  # type: ignore[misc]
    """`map` is the view on show, for the cells that follow to use."""

    def __init__(self, first: M, noun: Sequence[str]) -> None:
        self._history = [first]
        self._say = say = first.view.corpus.interface.calling(noun).say
        self.keyword = widgets.Combobox(placeholder=say("notebook.keyword"), layout={"width": "10em"})
        self.other = widgets.Dropdown(description=say("notebook.merge_with"), layout={"width": "14em"})
        self.buttons = {
            name: widgets.Button(description=say(f"viewer.{name}"), layout={"width": "auto"})
            for name in (*KINDS, "back")
        }
        self.status, self.details = (
            widgets.HTML(),
            widgets.HTML(layout={"max_height": "16em", "overflow": "auto"}),
        )
        material = three.MeshBasicMaterial(vertexColors="VertexColors")
        self._cells, self._labels = three.Mesh(three.BufferGeometry(), material), three.Group()
        self._camera = three.PerspectiveCamera(fov=_FIELD_OF_VIEW, aspect=_WIDTH / _HEIGHT)
        self.picker = three.Picker(controlling=self._cells, event="click")
        self.picker.observe(self._on_pick, "point")
        for kind in KINDS:
            self.buttons[kind].on_click(partial(self._on_step, kind))
        self.buttons["back"].on_click(self._on_back)
        self._show()
        controls = widgets.HBox(
            [self.keyword, self.other, *self.buttons.values()], layout={"flex_flow": "wrap"}
        )
        super().__init__([controls, self.status, self._renderer(), self.details])

    @property
    def map(self) -> M:
        return self._history[-1]

    def _renderer(self) -> three.Renderer:
        return three.Renderer(
            camera=self._camera,
            scene=three.Scene(children=[self._cells, self._labels, self._camera], background="#ffffff"),
            controls=[three.OrbitControls(controlling=self._camera), self.picker],
            width=_WIDTH,
            height=_HEIGHT,
            antialias=True,
        )

    def _show(self) -> None:
        view, span = self.map.view, scene.span(self.map.view)
        self._cells.geometry = scene.cells_geometry(view)
        self._labels.children = scene.labels(view)
        self._camera.position = tuple(span * along for along in _CAMERA)
        self._camera.lookAt((0, 0, 0))
        self.keyword.options = [region.keyword for region in view.regions]
        self.other.options = [(view.title(region), region.keyword) for region in view.regions]
        self.keyword.value = self.details.value = ""
        self.other.index = 0
        self.buttons["back"].disabled = len(self._history) == 1
        size = self._say("viewer.documents", count=len(view.documents))
        self.status.value = escape(f"{' → '.join([self.map.title, *self.map.steps])} ({size})")

    def _on_pick(self, _change: Any) -> None:
        if self.picker.object is not None and self.picker.faceIndex is not None:
            view, cell = self.map.view, scene.cell_of_face(self.picker.faceIndex)
            self.keyword.value = view.regions[view.cell_region[cell]].keyword
            self.details.value = _cell_html(view, cell, self._say)

    def _on_step(self, kind: Kind, _button: Any) -> None:
        keywords = (self.keyword.value, self.other.value) if kind == "merge" else (self.keyword.value,)
        try:
            self._history.append(self.map.apply(str(Step(kind, keywords))))
        except SomsiteError as error:
            problem = str(error) if self.keyword.value else self._say("notebook.no_keyword")
            self.details.value = f"<b>{escape(problem)}</b>"
        else:
            self._show()

    def _on_back(self, _button: Any) -> None:
        self._history = self._history[:-1] or self._history
        self._show()


def _cell_html(view: View, cell: int, say: Callable[..., str]) -> str:
    documents = view.documents[view.document_cell == cell]
    items = []
    for document in (view.corpus.documents[index] for index in documents[:_LISTED_DOCUMENTS]):
        title, link = (
            escape(document.title or document.text[:_UNTITLED_CHARACTERS]),
            escape(safe_link(document.url)),
        )
        items.append(
            f'<li><a href="{link}" target="_blank" rel="noopener">{title}</a>' if link else f"<li>{title}"
        )
    keywords = escape(", ".join(filter(None, view.cell_keywords[cell])))
    size = escape(say("viewer.documents", count=len(documents)))
    region = escape(view.title(view.regions[view.cell_region[cell]]))
    return f"<b>{keywords}</b> ({size}) · {region}<ul>{''.join(items)}</ul>"
