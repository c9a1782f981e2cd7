import pytest

from guards import Guard
from tests.invoices import DOCUMENTS, judged, own_reading, reasons

PLAIN = """Alder Joinery Ltd
VAT No: GB 731 4902 51
Invoice No: 00562
Date: 22 October 2026
Due date: 21 November 2026
Subtotal £1,140.00
VAT 20% £228.00
Total £1,368.00"""
OPEN_DATE = "Corner Print Shop\nInvoice No: 5521\nDate: 03/04/2026\nTotal 40.00"
PAGES = {"pages": [[0, len(PLAIN)]]}
XML = own_reading(PLAIN) | {"document_type": "invoice", "amount_due": "1000.00"}


def span_of(text, part):
    return [text.index(part), text.index(part) + len(part)]


@pytest.mark.parametrize(
    "change",
    [
        {"total": 1368},
        {"total": "1368.0"},
        {"vendor": "ALDER JOINERY"},
        {"vendor": "Alder Joinery Limited"},
        {"tax_id": "gb 731490251"},
    ],
)
def test_values_are_compared_and_not_spellings(change):
    verdict = judged(PLAIN, **change)
    assert verdict.passed
    assert verdict.output["total"] == "1368.00"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"total": "1596.00"}, "not_in_source total"),
        ({"total": "-1368.00"}, "not_in_source total"),
        ({"total": "1140.00"}, "wrong_role total"),
        ({"total": "£1,368.00"}, "type_change total"),
        ({"tax": None}, "left_out tax"),
        ({"subtotal": None}, "left_out subtotal"),
        ({"tax_id": None}, "left_out tax_id"),
        ({"currency": "EUR"}, "not_in_source currency"),
        ({"invoice_number": "562"}, "not_in_source invoice_number"),
        ({"vendor": "Alder"}, "not_in_source vendor"),
        ({"vendor": "Alder Joinery GmbH"}, "not_in_source vendor"),
    ],
)
def test_a_wrong_value_is_held(change, reason):
    assert reasons(judged(PLAIN, **change)) == [reason]


def test_a_finding_points_at_the_right_value_and_the_wrong_one():
    [finding] = judged(PLAIN, total="1140.00").errors
    assert [PLAIN[span.start : span.end] for span in finding.spans] == ["1,368.00", "1,140.00"]


def test_what_code_adds_is_never_taken_from_the_proposal():
    output = judged(PLAIN, document_type="credit_note", amount_due="1.00").output
    assert (output["document_type"], output["amount_due"]) == ("invoice", "1368.00")


def test_an_open_date_is_held_and_offered_both_ways():
    assert reasons(judged(OPEN_DATE)) == ["ambiguous_date invoice_date"]
    offered = [found for found in Guard("invoice").evidence({"text": OPEN_DATE}) if found.field == "invoice_date"]
    assert [(found.value, found.label) for found in offered] == [("2026-04-03", "Date"), ("2026-03-04", "Date")]


@pytest.mark.parametrize(
    ("order", "more", "date"),
    [
        ("DMY", "", "2026-04-03"),
        ("MDY", "", "2026-03-04"),
        (None, "\nDue date: 03/18/2026", "2026-03-04"),
        (None, "\nDue date: 04/03/2026\nTerms: 30 days", "2026-03-04"),
        (None, "\nLondon EC1V 8BT", "2026-04-03"),
    ],
)
def test_what_settles_the_order(order, more, date):
    verdict = judged(OPEN_DATE + more, {"date_order": order})
    assert (reasons(verdict), verdict.output["invoice_date"]) == ([], date)


def test_a_document_that_contradicts_the_set_order_is_held():
    assert "ambiguous_date invoice_date" in reasons(judged(OPEN_DATE + "\nDue: 03/18/2026", {"date_order": "DMY"}))


@pytest.mark.parametrize(("total", "currency"), [("40.00", "CAD"), ("$40.00", "CAD"), ("€40.00", "EUR")])
def test_the_usual_currency_applies_only_where_the_document_leaves_it_open(total, currency):
    assert own_reading(OPEN_DATE.replace("40.00", total), {"currency": "CAD"})["currency"] == currency


def test_a_tax_id_that_fails_its_check_digit_never_gets_out():
    text = PLAIN.replace("4902 51", "4902 52")
    verdict = judged(text)
    assert (verdict.passed, verdict.output["tax_id"]) == (True, None)
    assert [found.guard for found in verdict.findings] == ["check_digit"]
    assert reasons(judged(text, tax_id="GB731490252")) == ["check_digit tax_id"]
    assert reasons(judged(text, context={"scanned": True})) == ["check_digit tax_id"]


@pytest.mark.parametrize(
    ("blurred", "held"),
    [("00562", ["unsure_scan invoice_number"]), ("Joinery", ["unsure_scan vendor"]), ("1,368.00", []), ("4902", [])],
)
def test_a_blurred_value_is_doubt_unless_something_confirms_it(blurred, held):
    assert reasons(judged(PLAIN, context={"scanned": True, "unsure": [span_of(PLAIN, blurred)]})) == held


def test_a_scanned_total_needs_its_sum():
    assert reasons(judged(OPEN_DATE, {"date_order": "DMY"}, {"scanned": True})) == ["unsure_scan total"]


def test_an_einvoice_settles_what_its_page_leaves_open():
    xml = own_reading(OPEN_DATE) | {"invoice_date": "2026-03-04", "currency": "EUR", "amount_due": "15.00"}
    verdict = judged(OPEN_DATE, context={"einvoice": xml, **PAGES})
    assert verdict.passed
    assert (verdict.output["invoice_date"], verdict.output["amount_due"]) == ("2026-03-04", "15.00")


@pytest.mark.parametrize(
    "change",
    [
        {"total": "1386.00"},
        {"total": "1140.00"},
        {"invoice_date": "2026-11-21"},
        {"due_date": "2026-10-23"},
        {"vendor": "Birch Joinery Ltd"},
        {"invoice_number": "00563"},
        {"currency": "EUR"},
        {"tax_id": "GB731490209"},
    ],
)
def test_an_einvoice_that_contradicts_its_page_is_held_but_a_bare_one_has_no_page(change):
    assert reasons(judged(PLAIN, context={"einvoice": XML | change, **PAGES})) == [f"xml_differs {next(iter(change))}"]
    assert judged(PLAIN, context={"einvoice": XML | change}).passed


def test_an_einvoice_does_not_hide_a_second_invoice_or_an_order():
    two = DOCUMENTS["two_invoices"]["text"]
    assert reasons(judged(two, context={"einvoice": own_reading(two), **PAGES})) == ["several_invoices invoice_number"]
    assert reasons(judged(PLAIN, context={"einvoice": XML | {"document_type": "order"}})) == ["not_an_invoice"]


def test_a_credit_note_with_positive_amounts_is_owed_to_the_buyer():
    output = judged(PLAIN, context={"einvoice": XML | {"document_type": "credit_note", "amount_due": None}}).output
    assert (output["total"], output["amount_due"]) == ("1368.00", "-1368.00")


def test_a_branch_in_brackets_may_be_left_out_of_the_name():
    text = "IronWorks Gym (Koramangala branch)\nReceipt: R-00917\nDate: 21 August 2026\nTotal Rs 4,500.00"
    assert judged(text, vendor="IronWorks Gym").passed
    assert not judged(text, vendor="Koramangala").passed


def test_a_gross_amount_that_leads_to_the_total_may_be_given_as_the_subtotal():
    text = "Larch Medicals\nCash Memo No. 3391\nDate: 21 July 2026\nGross 210.00\nDiscount 21.00\nNet Amount ₹189.00"
    assert judged(text, invoice_number="3391", subtotal="210.00", total="189.00").passed
    assert not judged(text, subtotal="21.00").passed


def test_a_tax_that_is_only_said_to_be_included_is_no_total():
    text = "CityPark Ltd\n14 May 2026\nParking fee £12.00\nincl. VAT 20% £2.00\nPaid by card £12.00"
    assert own_reading(text).items() >= {"tax": "2.00", "total": "12.00"}.items()


def test_a_state_before_its_postcode_is_no_legal_form():
    text = PLAIN.replace("Alder Joinery Ltd", "Alder Joinery\n2 Glen Parade\nNorwood SA 5067")
    assert own_reading(text)["vendor"] == "Alder Joinery"
