import pytest

from webpage_assistant.excerpting import tokens
from webpage_assistant.excerpting.tokens import estimate_tokens


@pytest.mark.parametrize("is_damaged", [False, True])
def test_tiktoken_is_not_asked_for_a_vocabulary_that_it_would_download(tmp_path, monkeypatch, is_damaged):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("tiktoken.get_encoding", pytest.fail)
    if is_damaged:
        (tmp_path / "9b5ad71b2ce5302211f9c61530b329a4922fc6a4").write_text("half a file")
    assert tokens.token_counter.__wrapped__() is estimate_tokens


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        ("The ferry leaves the harbour at dawn and returns with the evening tide.", 281),
        ("Die Fähre verlässt den Hafen im Morgengrauen und kehrt abends zurück.", 621),
        ("Lautta lähtee satamasta aamunkoitteessa ja palaa illalla.", 441),
        ("Паром выходит из гавани на рассвете и возвращается вечером.", 861),
        ("渡轮在黎明时离开港口，傍晚随着潮水返回。", 901),
        ("페리는 새벽에 항구를 떠나 저녁에 돌아온다.", 1081),
        ("नौका भोर में बंदरगाह से निकलती है और शाम को लौटती है।", 1220),
        ("ఓడ తెల్లవారుజామున రేవు నుండి బయలుదేరుతుంది.", 2400),
        ("2026-01-16,1043.75,88213,0.004", 620),
        ("for (let i = 0; i < n; i++) { sum += getRowCount(rows[i]); }", 561),
    ],
)
def test_the_cautious_count_covers_a_small_models_without_much_waste(text, counted):
    """`counted` is what SmolLM2's tokenizer makes of it."""
    assert counted <= tokens.token_counter(cautious=True)(f"{text} " * 20) <= counted * 1.8
