from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from guards.evidence.amounts import find_amounts


def values(text):
    return [amount.value for amount in find_amounts(text)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234.55", "1234.55"),
        ("1.234,55", "1234.55"),
        ("1 234,55", "1234.55"),
        ("1'234.55", "1234.55"),
        ("1,20,000.00", "120000"),
        ("35,000", "35000"),
        ("Rs.850/-", "850"),
        ("RM  .40", "0.40"),
        ("-₹50.00", "-50"),
        ("$-50.00", "-50"),
        ("($50.00)", "-50"),
        ("2.07-", "-2.07"),
        ("12.00 CR", "-12"),
        ("Total - 40.00", "40"),
        ("KWD 12.750", "12.75"),
    ],
)
def test_spellings(text, value):
    assert values(text) == [Decimal(value)]


def test_the_documents_cents_say_whether_a_point_groups_thousands():
    assert values("1.250 and 3,50") == [1250, Decimal("3.5")]
    assert values("1.250 and 3.50") == [Decimal("1.25"), Decimal("3.5")]


@pytest.mark.parametrize("text", ["19 %", "2.5%", "09:14", "A4", "1,23,4.5.6"])
def test_no_amount(text):
    assert values(text) == []


def test_a_sign_belongs_to_the_figures_that_it_touches():
    assert [amount.mark for amount in find_amounts("2 $5.00 and 7,00 €")] == ["", "$", "€"]


@settings(derandomize=True, deadline=None)
@given(
    st.decimals(-(10**8), 10**8, places=2),
    st.sampled_from(["en_US", "en_IN", "de", "de_CH", "fr", "es", "it", "nl", "pt", "zh"]),
)
def test_every_amount_as_its_locale_writes_it(value, locale):
    assert values(format_currency(value, "EUR", locale=locale)) == [value]
