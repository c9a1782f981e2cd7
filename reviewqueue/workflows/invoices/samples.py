"""Invented documents for the demo: three that pass and three that need a person."""

_TEXTS = [
    """Harbour Light Printing Ltd
14 Quay Road, Bristol BS1 4QA
VAT No: GB 731 4902 51

INVOICE

Bill to:                                Invoice No:    HL-20418
Fern & Field Florists                   Invoice Date:  14 October 2026
2 Mill Lane, Bath BA1 1LZ               Due Date:      13 November 2026

Description                   Qty     Unit price       Amount
Business cards, 500             2          38.00        76.00
A5 flyers, 1000                 1         124.00       124.00

                                      Subtotal        £200.00
                                      VAT 20%          £40.00
                                      Total           £240.00""",
    """Morgenrot Bürotechnik GmbH · Lindenallee 8 · 20259 Hamburg

Fern & Field Florists                   Rechnungsnummer:  R-2026-0877
2 Mill Lane                             Kundennummer:     K-5512
Bath BA1 1LZ                            Rechnungsdatum:   05.10.2026

Rechnung

Etikettendrucker                          1.050,00 €
Nettobetrag                               1.050,00 €
USt. 19 %                                   199,50 €
Gesamtbetrag                              1.249,50 €
Anzahlung                                  -400,00 €
Restbetrag                                  849,50 €

Zahlbar bis 19.10.2026
Morgenrot Bürotechnik GmbH · www.morgenrot.example""",
    """Saffron Courtyard Cafe
41 Residency Road, Bengaluru
Bill No: SC-30977      21/10/2026 13:05
Thali x2                  480.00
Lime soda x2              120.00
Sub Total                 600.00
CGST 2.5%                  15.00
SGST 2.5%                  15.00
Total                 Rs. 630.00
Cash                      700.00
Change                     70.00""",
    """Tidewater Web Care
Invoice No: 1186
Date: 04/11/2026
Due date: 04/12/2026

Website upkeep, one month     $180.00
Total                         $180.00""",
    """Copperleaf Couriers Ltd
INVOICE
Job sheet: JS-77410
Our ref: CC/26/3382
Account: 5512-09
Date: 19 October 2026

Same-day parcels, 6           £84.00
VAT 20%                       £16.80
Total                        £100.80""",
    """Alder & Stone Joinery Ltd
Invoice No: AS-0562
Date: 22 October 2026

Oak shelving, fitted       £1,140.00
Subtotal                   £1,140.00
VAT 20%                      £228.00
Total                      £1,386.00""",
]
SAMPLES = [{"text": text} for text in _TEXTS]
