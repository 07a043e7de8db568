import time

from generator import limits
from generator.runtime.cache import Cache


def test_trimming_keeps_what_is_in_use_and_the_most_recent_of_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CACHE_SPARE_BYTES", 25_000)
    cache, keys = Cache(tmp_path), list("abcdefgh")
    for now, key in enumerate(keys):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        cache.write({key: bytes(10_000)})
    cache.read(["a", "b", "c"])
    cache.trim(since=7)
    assert sorted(cache.read(keys)) == ["a", "b", "c", "f", "g", "h"]


def test_endless_edits_do_not_grow_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CACHE_SPARE_BYTES", 200_000)
    cache = Cache(tmp_path)
    for edit in range(100):
        began = time.time()
        cache.write({f"page {edit}": bytes(50_000)})
        cache.trim(began)
    assert (tmp_path / "cache.sqlite").stat().st_size < 500_000
