"""Results beside the user's columns: nothing is overwritten, lost or run."""

import csv
import io
import json

import pytest

from fairseq_amr.corpus.reader import stream_entries
from fairseq_amr.corpus.table_writer import GENERATED, table_writer, with_columns
from fairseq_amr.errors import InputError
from fairseq_amr.evaluation.outputs import read_output
from fairseq_amr.evaluation.references import References

RAIN = "(r / rain-01)"


def entries(text):
    return list(stream_entries(io.StringIO(text, newline=None), "f"))


def written(text, sentence="Rain.", **options):
    out = io.StringIO()
    with table_writer(out, [GENERATED, "faithful"], **options) as write_row:
        for entry in entries(text):
            write_row(entry, {GENERATED: sentence, "faithful": True})
    return out.getvalue()


def cells(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize("one_file", [True, False])
def test_the_users_columns_keep_their_names_order_and_values(one_file):
    table = f'n;generated;amr;note;note\n007;Old.;{RAIN};" a,\n""b"" ";-1.5\n8;x;broken;1;2;3\n'
    assert cells(written(table, one_file=one_file)) == [
        ["n", "generated", "amr", "note", "note_2", "generated_2", "faithful"],
        ["007", "Old.", RAIN, ' a,\n"b" ', "-1.5", "Rain.", "true"],
        ["8", "x", "broken", "1", "2;3", "Rain.", "true"],
    ]


def test_a_field_that_only_a_later_record_has_gets_its_column():
    records = f'{{"amr": \n{json.dumps({"amr": RAIN})}\n{json.dumps({"tags": ["é"], "amr": RAIN})}'
    assert [row[:2] for row in cells(written(records, one_file=True))] == [
        *(["amr", "tags"], ["", ""], [RAIN, ""], [RAIN, '["é"]'])
    ]


def test_records_without_any_column_still_get_their_rows():
    assert cells(written('["a", 2]')) == [
        *([GENERATED, "faithful"], ["Rain.", "true"], ["Rain.", "true"])
    ]


def test_the_rows_of_one_table_are_written_as_they_come():
    out = io.StringIO()
    with table_writer(out, [GENERATED], one_file=True, for_excel=True) as write_row:
        write_row(entries(f"amr\n{RAIN}")[0], {})
        assert out.getvalue() == f"\ufeffamr,generated\r\n{RAIN},\r\n"


def test_an_error_keeps_the_rows_before_it():
    out = io.StringIO()
    with pytest.raises(InputError), table_writer(out, [GENERATED]) as write_row:
        write_row(entries(RAIN)[0], {GENERATED: "Rain."})
        raise InputError("the next graph is broken")
    assert cells(out.getvalue())[1] == ["", "", RAIN, "Rain."]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t=1", "a;=1"])
def test_no_cell_or_heading_is_a_formula(text):
    output = written(json.dumps({"amr": RAIN, text: text}), text)
    (_, heading, *_), (_, own, generated, _) = cells(output)
    for cell in (heading, own, generated):
        assert "'" in cell and cell.replace("'", "") == text
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(output), delimiter=delimiter)
        assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row)


@pytest.mark.parametrize("sentence", ["March 3", "007", "TRUE", "-5"])
def test_a_sentence_does_not_become_a_date_or_a_number(sentence):
    assert cells(written(RAIN, sentence))[1][3] == f"'{sentence}"


def test_a_table_made_from_penman_reads_back_as_the_same_entries():
    text = f"# ::id a\n# ::snt =One.\n{RAIN}\n\n# ::snt A.\n# ::snt B.\n(g / go\n:polarity\n-)"
    before, after = (
        [(raw.id, raw.sentences, raw.parse().graph) for raw in entries(each)]
        for each in (text, written(text, for_excel=True))
    )
    assert after == before


@pytest.mark.parametrize("sentence", ['"Yes," he said.', "March 3", "=1", "'Tis so.", ""])
def test_score_reads_the_latest_sentences_of_a_table(sentence, write):
    twice = written(written(f"{RAIN}\n{RAIN}", "Old."), sentence, for_excel=True)
    references = References("refs", [("a",), ("b",)], None)
    assert read_output(write("out.csv", twice), references) == [sentence] * 2


def test_a_json_record_keeps_its_keys_and_every_column():
    columns = {"id": "x", "sentence": 1, "input_sentence": 2, "error": 3, "year": None}
    assert with_columns({"id": "y", "sentence": "New."}, columns) == {
        **{"id": "y", "sentence": "New.", "input_id": "x", "input_input_sentence": 1},
        **{"input_sentence": 2, "input_error": 3, "year": None},
    }
