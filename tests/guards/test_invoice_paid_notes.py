import pytest

from tests.invoices import judged, reasons

INVOICE = """Harbour Supplies Ltd
Bill to: Larch Tools Ltd
Invoice No: 5521
Date: 23 March 2026
Subtotal 200.00
VAT 20% 40.00
Total GBP 240.00
"""
PAID = [
    "Deze factuur is reeds betaald via iDEAL.",
    "This invoice has been paid.",
    "This invoice has been paid in full. Thank you!",
    "This invoice has already been paid by credit card.",
    "Paid by Visa ending 4242 on 23 March 2026",
    "Paid with PayPal",
    "Paid on 23 March 2026",
    "Your order was paid via Amazon Pay.",
    "No payment is required.",
    "Die Rechnung wurde bereits per PayPal bezahlt.",
    "Der Rechnungsbetrag wurde bereits beglichen.",
    "Bezahlt am 23.03.2026 mit Kreditkarte",
    "Cette facture a été réglée par carte bancaire.",
    "Payée le 23/03/2026 par CB",
    "Esta factura ha sido pagada con tarjeta.",
    "Fattura già pagata con carta di credito.",
    "Fatura paga em 23/03/2026.",
    "Betaald met iDEAL",
    "Het bedrag is reeds voldaan.",
    "本发票已付清",
]
NOT_PAID = [
    "Goods remain our property until this invoice has been paid in full.",
    "If you have already paid, please ignore this invoice.",
    "This invoice must be paid within 30 days.",
    "This invoice has not been paid.",
    "Invoices not paid within 30 days attract interest.",
    "All invoices are to be paid by bank transfer.",
    "Can be paid by card or transfer.",
    "Carriage paid",
    "Freight paid by the seller.",
    "Delivered Duty Paid",
    "VAT is paid by the recipient.",
    "Your last invoice was paid on 2 March 2026.",
    "Paid by:",
    "Date paid:",
    "Paid time off is billed separately.",
    "Interest is charged on invoices paid late.",
    "Invoices paid after 30 days incur a fee.",
    "Invoices paid by card carry a 2% surcharge.",
    "Paid parking is available.",
    "Your account is normally paid by direct debit.",
    "Partially paid",
    "Die Ware bleibt unser Eigentum, bis die Rechnung bezahlt ist.",
    "Sollten Sie bereits bezahlt haben, ist dieses Schreiben gegenstandslos.",
    "Die Rechnung muss in 14 Tagen bezahlt werden.",
    "La facture doit être réglée sous 30 jours.",
    "Toute facture non réglée entraîne des pénalités.",
    "Port payé",
    "Indien u reeds betaald heeft, kunt u dit negeren.",
    "De factuur dient binnen 14 dagen betaald te worden.",
    "Esta factura debe ser pagada en 30 días.",
    "La fattura deve essere pagata entro 30 giorni.",
    "Title does not pass until\nthis invoice has been paid in full.",
    "Paid on account",
    "Insurer    Paid by insurer    You owe",
]


@pytest.mark.parametrize(("note", "due"), (dict.fromkeys(PAID, "0.00") | dict.fromkeys(NOT_PAID, "240.00")).items())
def test_only_a_plain_statement_settles_the_invoice(note, due):
    verdict = judged(INVOICE + note)
    assert (verdict.output["amount_due"], reasons(verdict)) == (due, [])


@pytest.mark.parametrize("note", ["The deposit was paid on 2 March 2026.", "Half of it has been paid by your insurer."])
def test_a_payment_of_something_unclear_is_held(note):
    assert reasons(judged(INVOICE + note)) == ["balance total"]


@pytest.mark.parametrize(
    "note",
    [
        "TITLE DOES NOT PASS TO THE BUYER UNTIL\nTHIS INVOICE HAS BEEN PAID IN FULL.",
        "Goods remain our property until this\nInvoice has been paid in full.",
    ],
)
def test_a_condition_that_wraps_onto_a_capital_does_not_settle_the_invoice(note):
    verdict = judged(INVOICE + note)
    assert (verdict.output["amount_due"], reasons(verdict)) == ("240.00", ["balance total"])


def test_the_zero_balance_of_the_last_bill_does_not_settle_this_one():
    text = """Harbour Water Ltd                    Tax Invoice
Date of issue    14 Apr 2026
Amount due       $389.16

Last bill      Payments      Balance      New charges
$352.80        $352.80 CR    $0.00        $389.16

Water usage                                        $215.36
Sewerage                                           $173.80
Total new charges                                  $389.16"""
    assert judged(text).output["amount_due"] == "389.16"


def test_a_named_card_holds_an_invoice_that_demands_nothing():
    note = "We charged your American Express ending in 1009."
    assert reasons(judged(INVOICE + note)) == ["balance total"]
    assert reasons(judged(f"{INVOICE}Due date: 30 March 2026\nVisa ****1009 will be charged.")) == []
