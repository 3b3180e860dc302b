import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.errors import InputError, naming
from refimpl.files.tables import plain_name, read_table
from tests.tools.test_files import read_or_refuse


def sizes_and_kinds(path):
    with naming(path):
        table = read_table(path, lambda names: "kind" in map(plain_name, names))
        return table.numbers([table.column("size")])[:, 0].tolist(), table.texts(
            table.column("kind")
        )


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "a.csv"

    def read(text):
        path.write_bytes(text.encode())
        return sizes_and_kinds(path)

    return read


labels = st.text('ab ,;"#=약', min_size=1, max_size=5).map(str.strip).filter(bool)


@given(
    st.lists(st.tuples(st.floats(-1e6, 1e6), labels), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([1, -1]),
)
def test_what_the_csv_module_writes_reads_back(read, rows, separator, order):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(
        row[::order] for row in [("size", "kind"), *rows]
    )
    assert read(stream.getvalue()) == tuple(map(list, zip(*rows, strict=True)))


@pytest.mark.parametrize(
    "text",
    [
        "kind\nSIZE , Kind\n1.5,a\n2,b",
        "kind,of the sample,,\nsize,kind,p,q\n1.5,a,1,1\n2,b,1,1",
        "size,kind\n1.5,a\n2,b\nCount,2",
        "size,kind\n(cm),\n1.5,a\n\n# a remark\n2,b",
        'size,kind,note\n1.5,a,"two\nlines; 3; 4"\n2,b,',
        "size,kind,note\n1.5,a,room 1 2 3 4\n2,b,5;6",
        ",size,kind\n0,1.5,a\n1,2,b",
        "400,410,size,kind\n7,8,1.5,a\n7,8,2,b",
        "size kind\n1,5 a\n2 b",
    ],
)
def test_titles_remarks_and_other_columns_change_nothing(read, text):
    assert read(text) == ([1.5, 2], ["a", "b"])


@pytest.mark.parametrize("kind", ["kind", "#", "#N/A", "count", "total", "m"])
def test_no_row_is_lost_for_its_label(read, kind):
    assert read(f"kind,size\n{kind},7\nb,8\n{kind},9") == ([7, 8, 9], [kind, "b", kind])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1,234;a\n2;b", [1.234, 2]),
        ("1.234;a\n2.5;b", [1.234, 2.5]),
        ("1.234,5;a\n2;b", [1234.5, 2]),
        ("1'234.5;a\n1 000;b", [1234.5, 1000]),
        ("1.234.567;a\n1.234;b", [1234567, 1234]),
        ('"1,234.5",a\n2,b', [1234.5, 2]),
        ("1,234\ta\n0,567\tb", [1.234, 0.567]),
    ],
)
def test_decimal_and_thousands_marks(read, rows, expected):
    separator = rows[rows.index("a") - 1]
    assert read(f"size{separator}kind\n{rows}")[0] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Title\n\nsize,kind\n1,a\n,b", "row 5, column 'size': the cell is empty"),
        ("size,kind\n1,a\n2,", "row 3, column 'kind': the cell is empty"),
        ("size,kind\nbig,a\n2,b", "row 2, column 'size': 'big' is not a finite number"),
        ("size,kind\n1_0,a", "'1_0' is not a finite number"),
        ("size,kind\n1e999,a", "'1e999' is not a finite number"),
        ('size,kind\n"45,000",a\n"52,000",b', "decimal or a thousands mark"),
        ("size;kind\n987;a\n1.234;b", "decimal or a thousands mark"),
        ("size;kind\n2,5;a\n1.234;b", "decimal or a thousands mark"),
        ("size;kind\n2,5;a\n3,5;a\n1.5;b", "row 4, .* another decimal mark"),
        ('size,kind\n1,"a\n2,b\n3,c\n', "row 2: a quote is not closed"),
        ("kind,size\na,1\nb,2\nTotal,3", "row 4 seems to hold totals"),
        ("size,size,kind\n1,2,a", "2 columns called 'size'"),
        ("size,knid\n1,a", "no column called 'kind'; its columns are 'size', 'knid'"),
        ("1,a\n2,b", "no header"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@given(st.lists(st.sampled_from(["size", "kind", "size,kind\n", "1,a\n", *'1.,;\t \n\r"#'])))
def test_any_text_gives_a_table_or_one_line(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes("".join(pieces).encode())
    columns = read_or_refuse(sizes_and_kinds, path)
    assert columns is None or len(columns[0]) == len(columns[1]) > 0
