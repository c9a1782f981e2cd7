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


def test_with_no_known_columns_the_headings_are_found_below_a_title():
    rows = read("Orders\n\nitem;qty\nchair, oak;3\ndesk;2", {})
    assert [row.others for row in rows] == [{"item": "chair, oak", "qty": "3"}, {"item": "desk", "qty": "2"}]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("words,rating\nFine,5", "names “Review” and “Stars”"),
        ("text,rating\n\nFine, really,5", "Row 3 has more cells"),
        ('text,rating\nFine,5\n"Slow,2\nGood,4', "Row 3: a quotation mark"),
        ("text,rating,Text\na,1,b", "same heading"),
        ("text,rating\n", "nothing below"),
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


@settings(derandomize=True, deadline=None)
@given(st.text('text,;rating"\r\n\t 5', max_size=60), st.sampled_from([COLUMNS, {}]))
def test_any_text_is_read_or_refused(text, columns):
    with contextlib.suppress(ValidationError):
        assert read(f"text,rating\n{text}", columns)
