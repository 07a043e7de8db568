import sys
import tomllib

import pytest

from generator.documents import Document
from generator.errors import SomsiteError

MODULE = '''
from json import loads

def brew(leaves):
    """Steep the ``leaves`` in a :class:`~teapot.kinds.Pot`, *gently* [1]_.

    Read more in the :ref:`User Guide <tea>`.

    .. versionadded:: 0.2

    Parameters
    ----------
    leaves : list
        What to steep.

    Notes
    -----
    Water must boil.

    Examples
    --------
    >>> brew([])
    """

def _secret():
    """Private."""
'''
SOURCE = {"type": "python", "packages": "teapot", "link": "https://example.org/{name}.html"}


@pytest.fixture
def package(read, monkeypatch):
    read.write("lib/teapot/__init__.py", "from teapot._making import brew")
    read.write("lib/teapot/_making.py", MODULE)
    read.write("lib/teapot/optional.py", "import not_installed")
    monkeypatch.syspath_prepend(read.root / "lib")
    yield
    forget()


def forget():
    for name in [name for name in sys.modules if name.startswith("teapot")]:
        del sys.modules[name]


def test_only_the_prose_of_public_names(read, package):
    text = "Steep the leaves in a Pot, gently.\nWater must boil."
    assert read(SOURCE).documents == (
        Document("teapot.brew", "brew", text, "https://example.org/teapot.brew.html"),
    )


def test_a_warm_run_does_not_import_the_package_but_sees_an_edit(read, package):
    first = read(SOURCE)
    forget()
    assert read(SOURCE) == first
    assert "teapot" not in sys.modules
    read.write("lib/teapot/_making.py", MODULE.replace("boil", "simmer"))
    assert "simmer" in read(SOURCE).documents[0].text


def test_a_missing_package_is_named(read):
    with pytest.raises(SomsiteError, match="no package `teapot`"):
        read(SOURCE)


def test_the_shipped_spec_maps_hundreds_of_entries_without_markup(read, request):
    spec = tomllib.loads((request.config.rootpath / "queries/scikit-learn.toml").read_text("utf-8"))
    documents = {document.id: document for document in read(spec["source"]).documents}
    assert len(documents) > 400
    assert {"sklearn.cluster.KMeans", "sklearn.base.clone", "sklearn.metrics.pairwise_distances"} <= set(
        documents
    )
    assert [
        d.id for d in documents.values() if any(mark in d.text for mark in (">>>", ":class:", "``", "----"))
    ] == []
