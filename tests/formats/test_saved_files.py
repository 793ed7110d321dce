"""Files as people save them give the clean file's result, or a message that names the cause."""

import unicodedata
from fractions import Fraction

import pytest

import exactretarget as er
from exactretarget.formats.tables import read_table
from exactretarget.notation.definitions import built_in
from tests.support import PACMAN, kernel_problem

CLEAN = "café,tea,A,B\n1,-2,0.5,1234.5\n-2,1,0.25,0.75\n"
TABLE = {(1, -2): (Fraction(1, 2), Fraction(2469, 2)), (-2, 1): (Fraction(1, 4), Fraction(3, 4))}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def table(tmp_path, text, outcomes=("café", "tea"), encoding="utf-8"):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    return read_table(tmp_path / "t.csv", outcomes)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        unicodedata.normalize("NFD", CLEAN),
        GERMAN,
        "sep=;\n" + GERMAN.replace("1234,5", "1.234,5"),
        GERMAN.replace(";", "\t").replace("1234,5", "1\xa0234,5"),
        CLEAN.replace("café,tea,A,B", " CAFÉ,Tea,a,b").replace(",", " , "),
        "Runs of 3 May, second try\n\n" + CLEAN.replace("\n-2", "\n,,,\n\n-2") + "\n\n",
        'note,B,A,tea,café,\n"first, odd",1234.5,50%,−2,1,\n,"0,75",1/4,1E0,-2,\n',
        CLEAN.replace("1234.5", '"1,234.5"'),
        CLEAN + CLEAN,
        'café,tea,A,B,note\n1,-2,0.5,1234.5,"two\nlines, 3 words"\n-2,1,0.25,0.75,a 5" nail\n',
        '"café";"tea";"A";"B"\n"1";"-2";"0,5";"1234,5"\n"-2";"1";"0,25";"0,75"',
        CLEAN.replace("5\n", "5,\n"),
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    assert table(tmp_path, text) == TABLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("café;tea;A;B\n1;2;1,234;0\n", "line 2, column 'A': '1,234' may be thousands or a decimal"),
        ("café;tea;A;B\n1;2;1.234;0,5\n", "may be thousands or a decimal"),
        ("café,tea,A,B\n1,2,0,5,0,5\n", "line 2: found 6 cells, expected 4"),
        ("café,tea,A,B\n1,2,,1\n", "line 2, column 'A': the cell is empty"),
        ("café,tea,A,B\n1,2,1,0\n1,2,0,1\n", "line 3: an earlier row gives this point other values"),
        ("café,tea,A,A,B\n1,2,1,0,0\n", "unclear which column is 'A'"),
        ("café,A,B\n1,1,0\n", "no header row has the column 'tea'"),
        ("café,tea,A,B\n", "empty"),
        ("run,café,tea,A,B\nx,1,0,1,0\ny,0,1,0,1\nTotal,1,1,1,1\n", "line 4: the row 'Total' seems to sum up"),
        ('café,tea,A,B,note\n1,0,1,0,"big\n0,1,0,1,small\n', "line 2: a quote is opened and never closed"),
        ('"Runs\ncafé,tea,A,B\n1,0,1,0\n', "line 1: a quote is opened and never closed"),
        ('café;tea;A;B;note\n1;0;1;0;"big\n0;1;0;1;5"\n2;2;0;0;\n', "line 2: a quote takes in the rows up to line 3"),
        ('note,café,tea,A,B\n"big,1,0,1,0\n"small",0,1,0,1\n', "line 2: a quote takes in the rows"),
        ("café,tea,A,B,trials\n1,0,0.9,0.1,100\n0,1,0.9,100\n", "line 3: found 4 cells, expected 5"),
        ("café,tea,A,B,\n1,0,0.9,0.1,100\n0,1,0.9,100\n", "line 3: found 4 cells, expected 5"),
        ("café,tea,A,B,note\n1,0,0,5,1,\n", "line 2: found 6 cells, expected 5"),
        *(("café,tea,A,B\n1,0,1.000,999\n".replace(",", d), "'1.000' may be thousands") for d in ",;\t|"),
        ("café|tea|A|B\n1|0|1.500%|9%\n", "'1.500' may be thousands"),
        (
            "café;tea;A;B\n1;0;0.5;1\n0;1;1.000.000;1\n",
            "line 3: '.' separates thousands .* decimals in '0.5' on line 2",
        ),
        ("café;tea;A;B\n1;0;1,234.5;0,5\n", "',' separates thousands"),
    ],
)
def test_an_ambiguous_table_is_never_guessed(tmp_path, text, message):
    with pytest.raises(er.InputError, match=message):
        table(tmp_path, text)


def test_other_cells_can_settle_a_mark(tmp_path):
    assert table(tmp_path, "café;tea;A;B\n1;2;1,234;0,5\n") == {(1, 2): (Fraction(617, 500), Fraction(1, 2))}


@pytest.mark.parametrize(
    ("row", "value"),
    [
        ("1\t2\t1.250\t0.5", Fraction(5, 4)),
        ("1\t2\t1.250\t2.000.000", 1250),
        ("1,2,1.250,2.000.000", 1250),
        ("1,2,1.250,3", Fraction(5, 4)),
        ("1\t2\t1,250\t2,000.5", 1250),
    ],
)
def test_a_mark_means_what_it_means_in_the_other_cells(tmp_path, row, value):
    header = "café,tea,A,B\n".replace(",", row[1])
    assert table(tmp_path, header + row)[1, 2][0] == value


def test_outcomes_may_differ_from_a_and_b_by_case_alone(tmp_path):
    assert table(tmp_path, "B,b,A,a\n1,2,3,4\n", ("a", "b")) == {(4, 2): (3, 1)}


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named(tmp_path, encoding):
    with pytest.raises(er.InputError, match="Save it as UTF-8"):
        table(tmp_path, CLEAN, encoding=encoding)


def test_a_problem_from_notepad_with_accents_typed_both_ways(tmp_path):
    text = 'outcomes = ["café", "tea"]\nA = ["cafe\u0301"]\nB = ["tea"]\nrule = "optimal"\n'
    text += 'space.where = ["cafe\u0301 + tea > 0"]\ngroup.generators = ["(cafe\u0301 tea)"]\n'
    (tmp_path / "saved.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "clean.toml").write_bytes(unicodedata.normalize("NFC", text).encode())
    saved, clean = (bytes(er.certify(tmp_path / f"{name}.toml").certificate) for name in ("saved", "clean"))
    assert saved == clean


def test_an_invisible_character_is_named(tmp_path):
    (tmp_path / "p.toml").write_text('outcomes =\xa0["a"]', "utf-8")
    with pytest.raises(er.InputError, match=r"U\+00A0"):
        er.load(tmp_path / "p.toml")


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("FracOptimal", "frac-optimal"),
        (" anti optimal", "anti-optimal"),
        ("AntiOpt", "anti-optimal"),
        ("ＵＮＩＦＯＲＭ", "uniform"),
    ],
)
def test_any_spelling_of_a_rule(written, name):
    assert kernel_problem({**PACMAN, "rule": written}).rule == built_in(name)
