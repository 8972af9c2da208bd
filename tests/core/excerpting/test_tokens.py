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
