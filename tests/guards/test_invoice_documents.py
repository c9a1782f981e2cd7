import cProfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guards import Guard
from guards.evidence.invoice.values import same
from tests.invoices import DOCUMENTS, judged, labelled, own_reading, reasons

CLEAR = [name for name, document in DOCUMENTS.items() if "fields" in document]
DOUBTFUL = [name for name, document in DOCUMENTS.items() if "held" in document]
GUARD = Guard("invoice")


@pytest.mark.parametrize("name", CLEAR)
def test_a_clear_document_is_read_right_and_passes(name):
    document, right = DOCUMENTS[name], labelled(name)
    assert own_reading(document["text"]) == right
    verdict = judged(document["text"])
    assert verdict.findings == []
    result = f"{verdict.output['document_type']} {verdict.output['amount_due']}"
    assert result == document.get("result", f"invoice {right['total']}")


@pytest.mark.parametrize("name", CLEAR)
def test_every_other_value_on_it_is_held(name):
    text, right = DOCUMENTS[name]["text"], labelled(name)
    for field in ("vendor", "invoice_number", "invoice_date", "due_date", "tax", "total"):
        offered = [found.value for found in GUARD.evidence({"text": text}) if found.field == field]
        for value in [*offered, *([None] if field in ("vendor", "invoice_date", "due_date", "total") else [])]:
            if not same(field, right[field], value):
                assert [found.field for found in judged(text, **{field: value}).errors] == [field], value


@pytest.mark.parametrize("name", CLEAR)
def test_windows_line_ends_change_nothing(name):
    assert own_reading("\ufeff" + DOCUMENTS[name]["text"].replace("\n", "\r\n") + "\r\n") == labelled(name)


@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_doubtful_document_is_held_for_its_reason(name):
    assert DOCUMENTS[name]["held"] in reasons(judged(DOCUMENTS[name]["text"]))


LINES = sorted({line for document in DOCUMENTS.values() for line in document["text"].split("\n")})
PIECES = sorted({piece for line in LINES for piece in line.split()})


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(LINES) | st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map(" ".join)))
def test_any_text_is_read_within_the_contract_and_its_spans_lie_in_it(lines):
    text = "\n".join(lines)
    verdict, candidates = judged(text), GUARD.evidence({"text": text})
    assert not verdict.breaks_contract
    spans = [found.span for found in candidates] + [span for found in verdict.findings for span in found.spans]
    assert all(0 <= span.start <= span.end <= len(text) for span in spans)
    assert all(sum(found.field == field for found in candidates) <= 9 for field in verdict.output)


@pytest.mark.parametrize("unit", ["Total 1.00\n", "VAT 20% 10.00 2.00\n", "1 ", "Bill to:  ", "Invoice No ", "A-"])
def test_the_work_grows_with_the_text_and_no_faster(unit):
    def calls(length):
        with cProfile.Profile() as profile:
            own_reading(unit * (length // len(unit)))
        return sum(entry.callcount for entry in profile.getstats())

    calls(100)  # the word lists load
    assert calls(20_000) < 15 * calls(2_000)
