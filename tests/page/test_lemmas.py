from huggingface_hub import constants

from generator.page.search import lemmas


def test_a_dictionary_is_the_same_fresh_kept_damaged_or_with_nowhere_to_keep_it(monkeypatch, tmp_path):
    def check():
        lemmas._lines.cache_clear()
        found = [lemmas.lemma_of(form, "en") for form in ("bought", "bough", "boughtt", "", "\uffff")]
        assert found == ["buy", "bough", "", "", ""]
        assert ("mice", "mouse") in lemmas.forms_of({"mouse"}, "en")

    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    check()
    with monkeypatch.context() as patch:
        patch.delattr("simplemma.strategies.dictionaries.DefaultDictionaryFactory")
        check()
    kept = tmp_path / "somsite/cache.sqlite"
    kept.write_bytes(kept.read_bytes().replace(b"\tbuy", b"\tboy"))
    check()
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(kept))
    check()
