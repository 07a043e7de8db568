import io

import pytest

from generator.runtime import Runtime
from generator.runtime.cache import Cache
from generator.runtime.progress import Reporter
from generator.runtime.workers import Workers
from generator.sources import collect
from generator.spec.model import SiteSettings, Spec


class Reader:
    """Collects in a site of its own. `said` is what the last run reported."""

    def __init__(self, root):
        self.root = root
        self.said = ""

    def __call__(self, source, *, offline=False, refresh=False, contact="", excluded=(), fetch=(), **keys):
        values = {"source": source, "fetch": {"delay": 0, "retries": 0, **dict(fetch)}, **keys}
        spec = Spec.model_validate(values, context={"folder": self.root})
        stream = io.StringIO()
        site, cache = SiteSettings(contact=contact), Cache(self.root / ".somsite")
        runtime = Runtime(
            self.root, site, cache, Reporter(stream), Workers(1), offline=offline, refresh=refresh
        )
        try:
            return collect(spec, runtime, excluded)
        finally:
            self.said = stream.getvalue()

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def table(self, name, content, **keys):
        return self({"type": "table", "path": self.write(name, content), **keys})

    def urls(self, *urls, **options):
        return self({"type": "urls", "path": self.write("urls.txt", "\n".join(urls))}, **options)

    @property
    def snapshots(self):
        return sorted((self.root / "snapshots").rglob("*.snapshot"))


@pytest.fixture
def read(tmp_path, names, monkeypatch):
    # A later test's server may get the same port, and must not inherit a pause.
    monkeypatch.setattr("generator.sources.net.pacing._paces", {})
    return Reader(tmp_path)


@pytest.fixture
def samples(request):
    folder = request.config.rootpath.parent / "shared" / "formats"
    if not folder.is_dir():
        pytest.skip("../shared/formats is absent")
    return folder
