import pytest

from reviewqueue.documents.document import TooLarge, Unreadable
from reviewqueue.documents.html_text import html_to_text
from reviewqueue.documents.mail import attached_documents
from tests.documents.helpers import read
from tests.files import blank_image, cii, email, mail_message, text_pdf


def raw_mail(body, content_type="text/plain", headers=b"From: a@example.com\nSubject: Hello"):
    return headers + f"\nContent-Type: {content_type}\n\n".encode() + body


def test_subject_sender_and_text():
    document = read(email("Grüße\naus Köln", "Rechnung für März", {"a.pdf": text_pdf()}, "Jörg <j@example.com>"))
    assert (document.subject, document.sender) == ("Rechnung für März", "Jörg <j@example.com>")
    assert document.text == "Grüße\naus Köln"


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "40 € für"),
        ("gb2312", "gbk", "發票 发票"),
        ("ks_c_5601-1987", "cp949", "청구서"),
        ("iso-2022-jp", "iso-2022-jp", "請求書"),
        ("no-such-set", "utf-8", "für"),
    ],
)
def test_character_sets_as_mail_programs_label_them(label, codec, text):
    assert read(raw_mail(text.encode(codec), f"text/plain; charset={label}")).text == text


@pytest.mark.parametrize("sender", ["a@", '"', "<", "a@[", ":;"])
def test_unencoded_and_malformed_headers_do_not_lose_the_message(sender):
    document = read(raw_mail(b"Text", headers=f"From: {sender}\nSubject: März =?utf-8?q?a=00b?=".encode()))
    assert (document.subject, document.text) == ("März ab", "Text")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "<title>T</title><style>p{}</style><p>One\n <b>t</b>wo&nbsp;&euro;<p>Three<br>four",
            "One two €\n\nThree\nfour",
        ),
        ("<table><tr><td>Tax<td>8.00<tr><td>Total</td> <td>48.00</table>", "Tax  8.00\nTotal  48.00"),
        ("<table><tr><td><p>Total</p></td><td><div>48.00</div></td><tr><td><p>Paid</table>", "Total  48.00\nPaid"),
        ('<div style="DISPLAY: none"><p>Hidden</div>Shown<script>x</script><!-- note -->', "Shown"),
        ("<pre>a  b\nc</pre>", "a  b\nc"),
        ("<font>" * 3000 + "Deep", "Deep"),
        ("<html><body>One</body></html> two", "One two"),
        ("", ""),
    ],
    ids=range(8),
)
def test_html_becomes_what_a_person_sees(html, text):
    assert html_to_text(html) == text


@pytest.mark.parametrize(
    ("plain", "expected"), [("Your order has been sent.", "Your order"), ("See online.", "Hello, your order")]
)
def test_the_plain_version_counts_unless_it_is_a_stub(plain, expected):
    message = mail_message(plain)
    message.add_alternative("<p>Hello, your order has been sent.</p>", subtype="html")
    assert read(message.as_bytes()).text.startswith(expected)


def test_documents_are_told_by_content_or_name_and_come_once():
    attachments = {
        "C:\\scans\\März.pdf": text_pdf(),
        "copy.pdf": text_pdf(),
        "scan.dat": blank_image(50, 50),
        "invoice.xml": cii(),
        "broken.pdf": b"nothing",
        "bills.zip": b"PK\x03\x04",
        "smime.p7s": b"0\x82",
        "card.vcf": b"BEGIN:VCARD",
    }
    found = attached_documents(email(attachments=attachments))
    assert [name for name, _ in found] == ["März.pdf", "scan.dat", "invoice.xml", "broken.pdf", "bills.zip"]
    assert found[0][1] == text_pdf()


def test_an_inline_logo_is_left_out_but_an_inline_photo_is_not():
    message = mail_message()
    for number, size in enumerate([(200, 80), (900, 150), (400, 900)]):
        message.add_related(blank_image(*size), "image", "png", cid=f"<{number}@example.com>")
    assert attached_documents(message.as_bytes()) == [("attachment.png", blank_image(400, 900))]


def test_forwarded_messages_give_their_text_and_documents():
    outer = mail_message("Please pay.", attachments={"saved.eml": email(attachments={"b.xml": cii()})})
    outer.add_attachment(mail_message("Our bill.", "March", {"a.pdf": text_pdf()}))
    assert attached_documents(outer.as_bytes()) == [("b.xml", cii()), ("a.pdf", text_pdf())]
    assert read(outer.as_bytes()).text == "Please pay.\n\nFrom: sales@example.com\nSubject: March\n\nOur bill."


def test_an_encrypted_mail_says_so():
    with pytest.raises(Unreadable, match="encrypted"):
        read(raw_mail(b"MIAG", "application/pkcs7-mime; smime-type=enveloped-data"))


@pytest.mark.parametrize("function", [read, attached_documents])
def test_too_many_parts(function):
    with pytest.raises(TooLarge, match="500 parts"):
        function(raw_mail(b"--b\n\nx\n" * 501, "multipart/mixed; boundary=b"))


@pytest.mark.parametrize(
    ("html", "cause"), [("<b>" * 5000, "4,000 levels"), ("a" * 10_000_001, "characters")], ids=range(2)
)
def test_html_past_a_limit(html, cause):
    with pytest.raises(TooLarge, match=cause):
        read(raw_mail(html.encode(), "text/html"))
