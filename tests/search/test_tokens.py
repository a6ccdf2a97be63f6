import pytest

from symhive.tools.tokens import estimate_tokens, is_within

# Counted with js-tiktoken.
TRUE_COUNTS = {
    "    def rows(self, request):\n        return super().get_queryset(request).filter(on=True)\n": 19,
    "func (c *Conn) readRecordOrCCS(expectChangeCipherSpec bool) error {\n\tif c.in.err != nil {\n": 26,
    "Salasanasi täytyy sisältää vähintään kahdeksan merkkiä, eikä se saa olla yleinen.": 36,
    "Пароль должен содержать не менее восьми символов и не может быть слишком простым.": 29,
    "密码必须包含至少八个字符并且不能与其他个人信息太相似。": 27,
    "sha512-kJ8Zq0vX3mT1bYw7+Hn4LcP9rD2fGs6UaE5oNiWtQxRy/AeVdBzM0C==": 52,
}


@pytest.mark.parametrize(("text", "count"), TRUE_COUNTS.items())
def test_the_estimate_is_close_for_code_and_errs_high_in_other_scripts(text, count):
    assert 0.9 <= estimate_tokens(text) / count <= (1.1 if text.isascii() else 1.7)


def test_a_long_text_is_held_to_a_budget_as_a_short_one_is():
    text = "".join(TRUE_COUNTS) * 200
    assert is_within(text, estimate_tokens(text) + 20)
    assert not is_within(text, estimate_tokens(text) - 20)
