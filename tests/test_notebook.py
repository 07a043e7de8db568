import numpy as np
import pytest

from generator import Document, map_texts
from tests.projects import articles

pytest.importorskip("pythreejs", reason="needs the `notebook` extra")


@pytest.fixture
def explorer():
    return map_texts(
        Document(row["id"], f"<i>{row['id']}", row["text"], "javascript:x") for row in articles()
    ).widget()


def click_cell(explorer, cell):
    """As the browser reports a click: the mesh, its triangle and a point."""
    mesh = explorer.picker.controlling
    triangles = len(mesh.geometry.attributes["position"].array) // 3
    face = cell * triangles // explorer.map.view.grid.size
    for name, value in {"object": mesh, "faceIndex": face, "point": (cell, 1, 0)}.items():
        explorer.picker.set_trait(name, value)


def test_a_click_lists_the_cell_and_a_step_retrains(explorer):
    row = explorer.map.rows()[20]
    click_cell(explorer, row["cell"])
    assert f"&lt;i&gt;{row['id']}" in explorer.details.value
    assert "javascript:" not in explorer.details.value
    explorer.buttons["delete"].click()
    assert explorer.map.steps == (f"delete:{row['region']}",)
    assert "45 pages" in explorer.status.value
    explorer.buttons["back"].click()
    assert explorer.map.steps == ()


def test_a_refused_step_is_explained(explorer):
    explorer.keyword.value = "telescop3"
    explorer.buttons["focus"].click()
    assert "telescope" in explorer.details.value
    assert explorer.map.steps == ()


def test_heights_follow_page_counts(explorer):
    view = explorer.map.view
    corners = explorer.picker.controlling.geometry.attributes["position"].array
    heights = corners[:, 1].reshape(view.grid.size, -1).max(axis=1)
    assert np.corrcoef(heights, np.bincount(view.document_cell, minlength=view.grid.size))[0, 1] > 0.9999
