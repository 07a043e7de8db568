from huggingface_hub import constants

from generator.page.search.lemmas import dictionary_of


def test_a_dictionary_is_the_same_fresh_kept_damaged_or_with_nowhere_to_keep_it(monkeypatch, tmp_path):
    def check():
        dictionary = dictionary_of.__wrapped__("en")
        found = [dictionary.get(form) for form in ("bought", "bough", "boughtt", "", "\uffff")]
        assert found == ["buy", "bough", None, None, None]
        assert ("mice", "mouse") in dictionary.items()

    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    check()
    with monkeypatch.context() as patch:
        patch.delattr("simplemma.strategies.dictionaries.DEFAULT_DICTIONARY_FACTORY")
        check()
    kept = tmp_path / "somsite/cache.sqlite"
    kept.write_bytes(kept.read_bytes().replace(b"\tbuy", b"\tboy"))
    check()
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "absent/assets"))
    check()
    assert not (tmp_path / "absent").exists()
