import gzip
import io
import zipfile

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
    "UTF-16, as Excel saves it": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "Windows-1252": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "row numbers from to_csv": pd.DataFrame(EXPECTED, index=[7, 2, 7]).to_csv(),
    "row numbers, twice": pd.read_csv(io.StringIO(pd.DataFrame(EXPECTED).to_csv())).to_csv(),
    "row names from write.csv": '"","id","income","region"\n"1",1,1234.5,"north"\n'
    '"2",2,-0.25,"south east"\n"Fiat 128",3,20500,"Zürich"\n',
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
        (b"\xef\xbb\xbf", "is empty"),
        (b"PK\x03\x04\x00\x00", "NUL byte, so it is not text .* If it is compressed, its name"),
        ("a,b\n1,très\n".encode("mac_roman"), "not text in UTF-8, UTF-16 or Windows-1252; save"),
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


@pytest.mark.parametrize("suffix", [".gz", ".GZ", ".bz2", ".xz", ".zip"])
def test_compressed_files_give_the_clean_table(tmp_path, suffix):
    path = tmp_path / f"table.csv{suffix}"
    pd.DataFrame(EXPECTED).to_csv(path, index=False, encoding="cp1252")
    assert b"income" not in path.read_bytes()[:20]
    assert read_table(path).to_dict("list") == EXPECTED


def test_an_archive_that_is_cut_short_or_holds_two_files_is_refused(tmp_path):
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress(CLEAN.encode())[:-10])
    with pytest.raises(ValueError, match=r"cut.csv.gz: cannot unpack it .*ended before"):
        read_table(tmp_path / "cut.csv.gz")
    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        archive.writestr("train.csv", CLEAN)
        archive.writestr("test.csv", CLEAN)
    with pytest.raises(ValueError, match=r"cannot unpack it .*'train.csv', 'test.csv'"):
        read_table(tmp_path / "two.zip")


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zip"])
def test_a_file_that_is_only_named_as_compressed_is_refused(tmp_path, suffix):
    (path := tmp_path / f"table.csv{suffix}").write_text(CLEAN, "utf-8")
    with pytest.raises(ValueError, match="cannot unpack it"):
        read_table(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("words", ["€ £5", "€ ½", "Müller Möller", "avó avô", "à É"])
def test_short_files_are_not_misjudged(read, words, encoding):
    content = "class\n" + words.replace(" ", "\n")
    assert read(content.encode(encoding))["class"].tolist() == words.split()


def test_a_long_text_in_another_column_is_passed_over(read):
    content = f'id,review,label\n1,"{"good, " * 50_000}\nend",0\n2,{"x" * 200_000},1\n'
    table = read(content, columns=["id", "label"])
    assert table.to_dict("index") == {2: {"id": 1, "label": 0}, 4: {"id": 2, "label": 1}}


def test_truth_values_survive_missing_cells_and_a_row_of_units(read):
    assert read("x,ok\n-,\n1,TRUE\n2,FALSE\n")["ok"].tolist() == [1, 0]
    assert read("x,ok\n0,NA\n1,TRUE\n2,FALSE\n")["ok"].fillna(-1).tolist() == [-1, 1, 0]


@pytest.mark.parametrize("cells", [["1.1", "1.10"], ["007", "7"], ["TRUE", "false"]])
def test_text_stays_text_where_every_cell_could_be_converted(read, cells):
    table = read("id,label\n1,{}\n2,{}\n".format(*cells), columns=["label"], text=["label"])
    assert table["label"].tolist() == cells


def test_text_columns_keep_their_spelling(read):
    content = "id,label\n1,1.1\n2,1.10\n\n3, 01\n4,NA\n5,TRUE \n6,TRUE\n7,\n"
    labels = read(content, columns=["id", "label"], text=["label"])["label"]
    assert labels.dropna().tolist() == ["1.1", "1.10", "01", "NA", "TRUE", "TRUE"]
    assert labels.index[labels.isna()].tolist() == [9]


def test_a_row_is_empty_only_if_its_other_columns_are(read):
    table = read("id,label,note\n1,0,a\n,,b\n,,\n", columns=["id", "label"], keys=["id"])
    assert table.index.tolist() == [2, 3]


@pytest.mark.parametrize("options", [{}, {"sep": ";"}, {"sep": ";", "decimal": ","}])
def test_floats_come_back_to_the_last_bit(read, options):
    values = np.random.default_rng(0).normal(size=1000)
    table = read(pd.DataFrame({"x": values, "y": 1}).to_csv(index=False, **options))
    assert table["x"].tolist() == values.tolist()


def test_row_numbers_can_still_be_asked_for(read):
    table = read(",label\n7,0\n2,1\n", columns=["column 1", "label"], keys=["column 1"])
    assert table["column 1"].tolist() == [7, 2]
    assert read(pd.DataFrame([[5, 6]]).to_csv()).to_dict("list") == {"0": [5], "1": [6]}


def test_names_in_errors_lose_their_escape_codes_and_keep_their_joiners(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("a\x1b[2J,می\u200cروم\n1,2\n", encoding="utf-8")
    with pytest.raises(ValueError, match="no column 'id'") as refusal:
        read_table(path, columns=["id"])
    assert "'a\\x1b[2J', 'می\u200cروم'" in str(refusal.value)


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


@pytest.mark.parametrize("gap", ["", "\n", ",\n"])
@pytest.mark.parametrize(
    "ids", [[2**53 + 1, 2**53], [2**63 - 1, 2**63 - 2], [str(2**63), "1"], ["1.1", "1.10"]]
)
def test_keys_never_pass_through_floats(read, ids, gap):
    table = read(f"ID,x\n{ids[0]},1\n{gap}{ids[1]},2\n", columns=["id"], keys=["id"])
    assert table["id"].tolist() == ids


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


@pytest.mark.slow
@settings(max_examples=300)
@given(text=st.text('ab10.,;"\t\n -%', max_size=40))
def test_any_text_gives_a_table_or_a_message_of_ours(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(text, encoding="utf-8")
    try:
        outcome = len(read_table(path)) > 0
    except ValueError as error:
        outcome = "line" in str(error) or "is empty" in str(error)
    assert outcome


def test_a_long_column_that_turns_to_text_keeps_its_spelling(read):
    """pandas guesses types piece by piece, and would read the first pieces as numbers."""
    table = read("id,x\n" + "007,1\n" * 270_000 + "abc,1\n", columns=["id"], keys=["id"])
    assert set(table["id"]) == {"007", "abc"}
