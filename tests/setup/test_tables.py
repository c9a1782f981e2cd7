import contextlib
import csv
import io

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewqueue.setup.tables import read_table, read_text

COLUMNS = {"text": "Review", "rating": "Stars"}
ROWS = [{"text": "Warm, fresh; très bon", "rating": "5"}, {"text": "Slow.\nCold.", "rating": "2"}]
CLEAN = 'text,rating\n"Warm, fresh; très bon",5\n"Slow.\nCold.",2\n'


def read(data, columns=COLUMNS):
    text = read_text(SimpleUploadedFile("rows.csv", data if isinstance(data, bytes) else data.encode()))
    return read_table(text, columns, list(columns), 10)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"```csv\n{CLEAN}---,---\n```",
        CLEAN.replace("text,rating", " REVIEW , Stars:,,"),
        f"Reviews of March,\nReview\n\n{CLEAN},\n\ntext,rating\n",
        'sep=;\nRating;Comment\n5;"Warm, fresh; très bon"\n;\n2;"Slow.\nCold."',
        '\ttext\trating\n\tWarm, fresh; très bon\t5\n\t"Slow.\nCold."\t2',
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(data):
    assert [row.cells for row in read(data)] == ROWS


def test_a_single_column_keeps_its_commas():
    rows = read("Question\nHello, are you open?\nPrice?", {"question": "Question"})
    assert [row.cells["question"] for row in rows] == ["Hello, are you open?", "Price?"]


ORDERS = "item,qty,price\nchair,3,40.00\ndesk,2,90.00\n"
PEOPLE = "name,city\nAnn,Leeds\nBob,York\n"
MESSAGES = "text\nPlease send three chairs.\nHello, two desks please.\n"


@pytest.mark.parametrize(
    ("above", "table"),
    [
        ("Orders\n", ORDERS),
        ("Orders,,\n,,\n", ORDERS),
        ("Orders,March 2026\n", ORDERS),
        ("Orders\nShop,North\nExported,2026-03-01\nBy,hand\nPage 1\n\n", ORDERS),
        ("Goods,,Money\n", ORDERS),
        (",Amounts,\n", ORDERS),
        ("Orders, March, all shops, by day\n", ORDERS.replace(",", ";")),
        ("sep=;\nOrders, March\nNorth, South\n", ORDERS.replace(",", ";").replace(".", ",")),
        ("Orders, March\n\n", ORDERS.replace(",", "\t")),
        ("Orders\n", ORDERS.replace(",", ", ")),
        ("Orders\n", ",item,qty\n0,chair,3\n1,desk,2\n"),
        ("People\nOf the north\nBy name\nPage 1\n", PEOPLE),
        ("Exported,1.3.2026\nRows,2\n\n", PEOPLE),
    ],
)
def test_with_no_known_columns_what_stands_above_the_headings_changes_nothing(above, table):
    separator = next(one for one in ";\t," if one in table)
    headings, *items = csv.reader(io.StringIO(table), delimiter=separator, skipinitialspace=True)
    expected = [dict(zip([name or "column 1" for name in headings], item, strict=True)) for item in items]
    assert [row.others for row in read(above + table, {})] == [row.others for row in read(table, {})] == expected


@pytest.mark.parametrize(
    "data",
    [
        MESSAGES,
        f"# Exported: 2026-03-01\n# Shop: North\n{MESSAGES}",
        f"sep=,\n{MESSAGES}",
        f"```csv\n{MESSAGES}```",
        'text,\nPlease send three chairs.,\n"Hello, two desks please.",\n',
    ],
)
def test_a_single_column_of_any_name_is_read_however_saved(data):
    assert [row.others for row in read(data, {})] == [{"text": text} for text in MESSAGES.splitlines()[1:]]


@pytest.mark.parametrize(
    ("data", "items"),
    [
        ("text\nThree\tchairs\nTwo desks", [{"text": "Three\tchairs"}, {"text": "Two desks"}]),
        ("item,2025\nchair,3", [{"item": "chair", "2025": "3"}]),
        ("item,qty\n\nchair,3\n\ndesk,many", [{"item": "chair", "qty": "3"}, {"item": "desk", "qty": "many"}]),
        ("item,note\nchair\ndesk,oak", [{"item": "chair"}, {"item": "desk", "note": "oak"}]),
        ("item,note\nchair\ndesk", [{"item": "chair"}, {"item": "desk"}]),
        ("item,tags\nchair,a;b\ndesk,c;d", [{"item": "chair", "tags": "a;b"}, {"item": "desk", "tags": "c;d"}]),
    ],
)
def test_with_no_known_columns_no_item_is_taken_for_headings(data, items):
    assert [row.others for row in read(data, {})] == items


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (f"Orders,March,North\n{ORDERS}", "Rows 1 .“Orders”. and 2 .“item”. both look like headings"),
        (f"Orders, March, North, by day\n\n{ORDERS}", "Rows 1 .* and 3 "),
        (ORDERS.replace("price\n", "price\n,pieces,EUR\n"), "Rows 1 .* and 2 "),
        ("item,price,\n,net,gross\nchair,40,48", "Rows 1 .* and 2 "),
        (PEOPLE.replace("city\n", "city\n(first),(home)\n"), "Rows 1 .* and 2 "),
        (f"People,March\n\n{PEOPLE}", "Rows 1 .* and 3 "),
        ("Who,,Where\nfirst,last,city\nAnn,Lee,Leeds", "Rows 1 .* and 2 "),
        (f"Orders\n{MESSAGES}", "Rows 1 .* and 2 "),
        (f"Orders\nOf the whole of March\n\n{MESSAGES}", "Rows 1 .* and 4 "),
        ("text\nHello, three chairs\nHi, two desks", "Rows 1 .* and 2 "),
        (f"{ORDERS}\nshop,staff,rent\nNorth,4,900", "Rows 1 .* and 5 "),
        ("chair,3\ndesk,many\nlamp,2", "Row 1 holds a number"),
        (f"{ORDERS}\nExported in March", "Row 5 looks like a note"),
        ("\n \n", "empty"),
    ],
)
def test_with_no_known_columns_a_doubt_about_the_headings_names_the_rows(data, cause):
    with pytest.raises(ValidationError, match=cause):
        read(data, {})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("words,rating\nFine,5", "names “Review” and “Stars”"),
        ("text,rating\n\nFine, really,5", "Row 3 has more cells"),
        ('text,rating\nFine,5\n"Slow,2\nGood,4', "Row 3: a quotation mark"),
        ("text,rating,Text\na,1,b", "same heading"),
        ("text,rating\n", "nothing below"),
        ("text,rating\nBewertung,Sterne\nFine,5", "Rows 1 .* and 2 .* both look like headings"),
        ("text,rating\nFine,2\nTotal,2", "Row 3 looks like a total"),
        ("text,rating\n" + "a,1\n" * 11, "more than 10 rows"),
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
        (b"PK\x03\x04\x00\x00", "not a text file"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(data, cause):
    with pytest.raises(ValidationError, match=cause):
        read(data)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.text('a,;|\t"\n é', max_size=12).map("x{}x".format), min_size=1, max_size=9), st.sampled_from(",;\t")
)
def test_what_a_spreadsheet_writes_comes_back(texts, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([["rating", "text"], *([5, text] for text in texts)])
    assert [row.cells["text"] for row in read(file.getvalue())] == texts


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.text('text,;rating"\r\n\t 5', max_size=60), st.sampled_from([COLUMNS, {}]))
def test_any_text_is_read_or_refused(text, columns):
    with contextlib.suppress(ValidationError):
        assert read(f"text,rating\n{text}" if columns else text, columns)
