import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guards.evidence.language import language
from guards.evidence.words import Phrases, clauses, content_words, is_negated, sentences, stem, words


def cut(text, spans):
    return [text[span.start : span.end] for span in spans]


@pytest.mark.parametrize(
    "forms",
    ["reserve reserved reservations", "ship shipping shipment", "pay paid payments", "family families", "café cafes"],
)
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len({stem(form) for form in forms.split()}) == 1


def test_phrases_are_whole_words_in_english_and_need_no_spaces_in_chinese():
    text = "A MONEY-back offer, refunded. Money. Back! 我要退款 give them all a refund"
    found = Phrases(["money back", "refund", "退款", "give ... refund"]).find(text)
    assert cut(text, found) == ["MONEY-back", "退款", "give them all a refund"]


def test_sentences_and_clauses_keep_numbers_and_abbreviations_whole():
    text = "Dr. Lee paid 1,200.50 at 9:30, late but in full. 好的。谢谢"
    assert cut(text, sentences(text)) == ["Dr. Lee paid 1,200.50 at 9:30, late but in full.", "好的。", "谢谢"]
    assert cut(text, clauses(text))[:3] == ["Dr. Lee paid 1,200.50 at 9:30,", "late", "but in full."]


@pytest.mark.parametrize(
    ("text", "word", "negated"),
    [
        ("We don’t have a budget", "budget", True),
        ("No rush, the budget is there", "budget", False),
        ("Not only a budget", "budget", False),
        ("我们没有预算", "预算", True),
        ("味道不错服务好", "服务", False),
    ],
)
def test_negation_stays_in_its_clause(text, word, negated):
    assert is_negated(text, text.index(word)) == negated


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wifi?", "en"),
        ("", "en"),
        ("Crème brûlée was great", "en"),
        ("我的iPhone坏了", "zh"),
        ("¿Tienen wifi?", "other"),
        ("Wo ist meine Rechnung?", "other"),
        ("Je voudrais une facture", "other"),
        ("料理がとても美味しい", "other"),
        ("Где мой заказ", "other"),
    ],
)
def test_language(text, expected):
    assert language(text) == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text())
def test_any_text_is_read_in_order(text):
    for spans in (words(text), sentences(text), clauses(text), content_words(text)):
        assert all(0 <= span.start < span.end <= len(text) for span in spans)
        assert [span.start for span in spans] == sorted(span.start for span in spans)
    assert not is_negated(text, 0)
    assert language(text) in ("en", "zh", "other")
