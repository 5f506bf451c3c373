import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adaproof.tables import find_column, read_table

CLEAN = "id,income,region\n1,1234.5,north\n2,-0.25,south east\n3,20500,Zürich\n"
EXPECTED = {
    "id": [1, 2, 3],
    "income": [1234.5, -0.25, 20500.0],
    "region": ["north", "south east", "Zürich"],
}
SEMICOLONS = CLEAN.replace(",", ";")
SAVED = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "grouped thousands": SEMICOLONS.replace(".", ",").replace("1234", "1.234"),
    "thousands with spaces": SEMICOLONS.replace("20500", "20\u00a0500"),
    "quoted thousands": CLEAN.replace("20500", '"20,500"'),
    "quoted decimal commas": CLEAN.replace("1234.5", '"1234,5"').replace("-0.25", '"-0,25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.strip(),
    "empty lines": "\n\n" + CLEAN.replace("\n", "\n\n"),
    "empty rows": ",,\n" + CLEAN.replace("north\n", "north\n,,\n \n") + ",,\n,,\n",
    "placeholder row": CLEAN.replace("region\n", "region\n-,-,\n"),
    "empty last columns": CLEAN.replace("\n", ",,\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "delimiter after rows only": CLEAN.replace("\n", ",\n").replace("region,", "region"),
    "title": "Survey\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "title with a comma": "Survey, second wave\n" + SEMICOLONS,
    "title as wide as the table": "Survey, wave 2, final\n\n" + CLEAN,
    "Excel's setting": "sep=;\n" + SEMICOLONS,
    "padded cells": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "1.0 for 1": CLEAN.replace("\n1,", "\n1.0,"),
    "percentages": CLEAN.replace("-0.25", "−25%"),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_give_the_clean_table(read, form):
    table = read(SAVED[form])
    assert table.to_dict("list") == EXPECTED
    assert [table[name].dtype for name in ("id", "income")] == [np.int64, np.float64]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        ("a,b\n", "no rows below the header on line 1"),
        ("a,b\n,\n\n", "no rows below"),
        (b"PK\x03\x04\x00\x00", "not UTF-8 text"),
        (CLEAN.encode("cp1252"), "line 4 is not UTF-8 text; save it"),
        (CLEAN.encode("utf-16"), "line 1 is not UTF-8"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 cells, but the header on line 1 has 2"),
        ("a,b\n1,2,3\n4,5,6\n7,8,9\n", "line 2 has 3 cells"),
        ("a,b,c\n1,2,3\n\n4,5\n6,7,8\n", "line 4 has only 2 of the header's 3 cells"),
        ("a,b,c\n1,2,3\n1,2,3\n4,5\n6,7,8,9\n", "line 4 has only 2"),
        ('a,b\n1,2\n3,"4\n5,6\n', "line 3: a quotation mark is never closed"),
        ("1,2\n3,4\n", "line 1 holds numbers where the header should be"),
        ("a,a\n1,2\n", "two columns are named 'a'"),
        ("a,b\n1,1\n2,2\n3,#DIV/0!\n4,4\n", "line 4: '#DIV/0!' is not a number .* column 'b'"),
        ("a,b\n1,1\n2,(2.5)\n3,(7)\n", r"line 3: '\(2.5\)' .* may be a negative number"),
        ("a,b\n1,1\n2,2.5-\n3,7-\n", "line 3: '2.5-' .* may be a negative number"),
        ("a;b\n1;1,5\n2;2.5\n", "line 2: '1,5' is not a number"),
        ("a;b\n1;7\n2;1,234\n", "line 3: '1,234' in column 'b' could hold .* --decimal"),
        ("a;b\n1;7\n2;1.234\n", "line 3: '1.234' in column 'b' could hold"),
    ],
)
def test_errors_name_the_file_and_the_place(read, content, message):
    with pytest.raises(ValueError, match=f"table.csv: .*{message}"):
        read(content)


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(ValueError, match=f"{path.name}: cannot read the file"):
            read_table(path)


def test_the_option_or_another_column_settles_the_decimal_mark(read):
    assert read("a;b\n1;1,234\n", decimal=",")["b"].item() == 1.234
    assert read("a;b\n1;1,234\n", decimal=".")["b"].item() == 1234
    assert read("a;b\n0,5;1.234\n")["b"].item() == 1234
    assert read('a,b\n0.5,"1,234"\n')["b"].item() == 1234


def test_the_index_holds_lines_of_the_file(read):
    table = read('Title\n\na,b\n1,"two\nlines"\n\n2,x\n')
    assert table.index.tolist() == [4, 7]


def test_placeholders_are_missing_only_among_numbers(read):
    table = read("size,region,ok\n1.5,NA,TRUE\nNA,EU,false\n,,True\n")
    assert table["size"].isna().tolist() == [False, True, True]
    assert table["region"].tolist()[:2] == ["NA", "EU"]
    assert table["ok"].tolist() == [True, False, True]


def test_keys_never_pass_through_floats(read):
    table = read("ID,x\n9007199254740993,1\n\n9007199254740992,2\n", columns=["id"], keys=["id"])
    assert [int(key) for key in table["id"]] == [2**53 + 1, 2**53]


def test_named_columns_find_the_header_and_spare_the_others(read):
    content = "Exported,today\nID,Label,note\n1,0,1\n2,1,2\n3,1,oops\n4,0,4\n"
    table = read(content, columns=["id", "label"])
    assert table.to_dict("list") == {"id": [1, 2, 3, 4], "label": [0, 1, 1, 0]}


def test_find_column_lists_the_columns():
    assert find_column(pd.DataFrame(columns=["a", "A"]), "A") == "A"
    with pytest.raises(ValueError, match="no column 'y'; the columns are 'a', 'b'"):
        find_column(["a", "b"], "y")
    with pytest.raises(ValueError, match="could mean any of 'ab', 'AB'"):
        find_column(["ab", "AB"], "Ab")


def test_a_real_table_survives_a_european_spreadsheet(randhie, read):
    rows = randhie.sample(500, random_state=0)
    table = read(rows.to_csv(sep=";", decimal=",", index=False))
    np.testing.assert_allclose(table.to_numpy(float), rows.to_numpy(float), rtol=1e-14)


@settings(max_examples=300)
@given(text=st.text('ab10.,;"\t\n -%', max_size=40))
def test_any_text_gives_a_table_or_a_message_of_ours(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(text)
    try:
        outcome = len(read_table(path)) > 0
    except ValueError as error:
        outcome = "line" in str(error) or "is empty" in str(error)
    assert outcome


def test_a_long_column_that_turns_to_text_keeps_its_spelling(read):
    """pandas guesses types piece by piece, and would read the first pieces as numbers."""
    table = read("id,x\n" + "007,1\n" * 270_000 + "abc,1\n", columns=["id"], keys=["id"])
    assert set(table["id"]) == {"007", "abc"}
