import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from refimpl.errors import InputError
from refimpl.files.trajectories import read_trajectory, write_trajectory
from tests.tools.test_files import damaged, read_or_refuse

POINTS = [[1.5, -2.25, 600.0], [3.0, 4.125, 601.5], [-0.5, 1234.5, 599.0]]
BODY = "1.5,-2.25,600\n3,4.125,601.5\n-0.5,1234.5,599\n"
finite = st.floats(allow_nan=False, allow_infinity=False)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("paths") / "a.csv"

    def read(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_trajectory(path).tolist()

    return read


@given(
    arrays(np.float64, st.tuples(st.integers(2, 12), st.just(3)), elements=finite),
    st.sampled_from([".csv", ".npy"]),
)
def test_written_paths_read_back_exactly(tmp_path_factory, points, suffix):
    path = tmp_path_factory.getbasetemp() / f"round{suffix}"
    path.unlink(missing_ok=True)
    write_trajectory(path, points)
    assert np.array_equal(read_trajectory(path), points)


@given(
    form=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", " .", " ,"]),
    order=st.none() | st.permutations(range(5)),
    spell=st.sampled_from([str, str.upper, "tip_{}".format, "{}(mm)".format, '"{}"'.format]),
    above=st.sampled_from(["", "Signature of Kim in the air\n\n", "3\n", "# on 2024-01-02\n"]),
    below=st.sampled_from(["", "\n\n", "\nTotal: 3 rows of data\n", "\n# end\n"]),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    start=st.sampled_from(["", "\ufeff"]),
)
def test_every_way_of_saving_gives_the_clean_result(
    read, form, order, spell, above, below, newline, start
):
    separator, mark = form
    rows = [[str(v).replace(".", mark) for v in (*p, t, 0.5)] for t, p in enumerate(POINTS)]
    if order:
        rows.insert(0, [spell(name) for name in ("x", "y", "z", "time", "pressure")])
    lines = "\n".join(separator.join(row[at] for at in order or range(3)) for row in rows)
    assert read(start + (above + lines + below).replace("\n", newline)) == POINTS


@pytest.mark.parametrize(
    "text",
    [
        "# x,y,z\n" + BODY,
        "# x y z\n" + BODY.replace(",", "   "),
        "posX, posY, posZ\n" + BODY.replace(",", ", "),
        "x,y,depth\nmm,mm,mm\n" + BODY,
        "Title,,\n,,\nx,y,z\n" + BODY + ",,\n",
        "x,y,z\n" + BODY.replace("\n", ",\n"),
        "x,y,z,\n" + BODY,
        "x,y and z of Kim\nrate,100\nx,y,z\n" + BODY,
        "0,1,2\n" + BODY,
        "sep=,\n" + BODY,
        "tilt_x,x,y,z\n" + "".join(f"9,{line}\n" for line in BODY.split()),
        "".join(f",{line}\n" for line in BODY.split()),
        'x,y,z\n"1,5","−2,25",600\n3,"4,125","601,5"\n"-0,5","1.234,5",599\n',
        "x\ty\tz\n1.5\t-2.25\t6e2\n+3\t4.125\t601.5\n-.5\t1\xa0234.5\t599.\n",
    ],
)
def test_files_from_other_programs(read, text):
    assert read(text) == POINTS


@pytest.mark.parametrize("text", ["1,2\n3,4", "y;x\n2;1\n4;3", "x,y,z\n1,2,\n3,4,"])
def test_a_missing_z_is_zero(read, text):
    assert read(text) == [[1, 2, 0], [3, 4, 0]]


def test_spaces_between_decimal_commas_do_not_group_digits(read):
    assert read("1,5 600,0\n2,5 601,0") == [[1.5, 600, 0], [2.5, 601, 0]]


def test_a_first_row_that_gives_the_shape_is_no_point(read):
    assert read("12 2\n" + "5 6\n" * 12) == [[5, 6, 0]] * 12


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("x,y,z\n", "no rows of data"),
        ("x,y,z\n1,2,3\n", "at least 2 points"),
        ("x,y,z\n" + BODY + "7,8", "row 5 has 2 cells, where 3"),
        ("x,y,z\n" + BODY + "7,NaN,9", "row 5, column 'y': 'NaN'"),
        ("NaN,NaN,NaN\n" + BODY, "row 1, column 1: 'NaN'"),
        ("x,y,z\n-,-,-\n" + BODY, "row 2, column 'x': '-'"),
        (BODY + "#REF!,#REF!,#REF!\n" + BODY, "row 4, column 1: '#REF!'"),
        ("1,oops,3\n" + BODY, "row 1, column 2: 'oops'"),
        ("1,2\n" + BODY, "row 1 has 2 cells"),
        ("x,y,z\n1,5,2,5,3,5\n4,5,5,5,6,5", "row 2 has 6 cells"),
        ("1,2,3,4\n5,6,7,8", "4 columns and no header"),
        ("time,row,column\n" + BODY, "must name columns x and y"),
        ("left_x,right_x,y\n" + BODY, "'left_x' and 'right_x' name the same axis"),
        ("".join(f"{33 * t + t % 2},{t % 3},5\n" for t in range(12)), "may be time"),
        ("0,1,2\n3,4,5\n6,7,8", "column numbers"),
        (BODY + "x,y,z\n" + BODY, "row 4, column 1: 'x'"),
        (BODY.encode("utf-16"), "not UTF-8"),
        (BODY.encode("utf-16-le"), "not UTF-8"),
        (("서명\n" + BODY).encode("cp949"), "not UTF-8"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(read, text, cause):
    with pytest.raises(InputError, match=rf"a\.csv: .*{cause}"):
        read(text)


def test_too_many_points_are_refused(read):
    with pytest.raises(InputError, match="more than 1,000,000 rows"):
        read("1,2\n" * 1_001_000)


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


@pytest.mark.parametrize("kind", [">f4", "i2", "u1"])
def test_arrays_of_any_numeric_type_and_layout(tmp_path, kind):
    np.save(tmp_path / "a.npy", np.array([[1, 3, 5], [2, 4, 6]], kind).T)
    assert read_trajectory(tmp_path / "a.npy").tolist() == [[1, 2, 0], [3, 4, 0], [5, 6, 0]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (npy(np.ones((3, 50))), r"array of \(3, 50\)"),
        (npy(np.float64(1)), r"array of \(\)"),
        (npy([[1, 2], [np.nan, 3]]), "point 2 holds NaN"),
        (npy(np.array([[1, None]])), "not plain numbers"),
        (npy(POINTS)[:-1], "truncated"),
        (npy(POINTS).replace(b"(3, 3), }" + b" " * 10, b"(30000000000, 3), }"), "truncated"),
        (BODY.encode(), "not a NumPy"),
    ],
    ids=range(7),
)
def test_other_arrays_are_refused(tmp_path, data, cause):
    (tmp_path / "a.npy").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_trajectory(tmp_path / "a.npy")


@given(
    st.tuples(st.just(".npy"), damaged(npy(POINTS)))
    | st.tuples(st.just(".csv"), damaged(f"x,y,z\n{BODY}".encode()))
    | st.tuples(st.just(".csv"), st.text('xy019e.,;-#" \t\n').map(str.encode))
)
def test_any_bytes_give_a_path_or_one_line(tmp_path_factory, file):
    path = tmp_path_factory.getbasetemp() / f"any{file[0]}"
    path.write_bytes(file[1])
    points = read_or_refuse(read_trajectory, path)
    assert points is None or (points.shape[1] == 3 and np.isfinite(points).all())
