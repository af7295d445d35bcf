import csv
import gzip
import io
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgvqa.answer import Answer, Candidate
from kgvqa.errors import KgvqaError
from kgvqa.metrics.predictions import Predicted, read_predictions


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("predictions") / "file"

    def read(content, **fields):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_predictions(path, **fields)

    return read


@pytest.mark.parametrize(
    "content",
    [
        '[{"question_id": 1, "answer": "null"}, {"question_id": "2", "answer": 1.50}]',
        '{"1": "null", "2": "1.50"}',
        '{"1": {"Answer": "null"}, "2": ["1.50"]}',
        '[[1, "null"], [2, "1.50"]]',
        '{"model": "x", "results": [{"qid": 1, "pred": "null"}, {"qid": 2, "pred": "1.50"}]}',
        '{"id": 1, "answer": "null"}\r\n\r\n{"id": 2.0, "answer": "1.50"}\r\n{"id": 1, "answer": "null"}',
        '{"question_id": 1, "text": "null", "answer_id": "a"}\n{"question_id": 2, "text": "1.50", "answer_id": "b"}',
        "question_id,image_id,model_answer,gt_answer\n1,7,null,x\n2,7,1.50,y\n",
        '\ufeffMy run, "final" one\r\n\r\nQuestion ID;Answer;\r\n1;null;\r\n;;\r\n2; "1.50";\r\n',
        ",answer,questionId\n0,null,1.0\n1,1.50,2.0\n",
        "id\tprediction\r1\tnull\rid\tprediction\r2\t1.50",
        "1,null\n2,1.50\n",
        gzip.compress(b"id,answer\n1,null\n2,1.50\n"),
    ],
)
def test_every_form_gives_the_same(read, content):
    assert read(content) == {"1": Predicted(("null",)), "2": Predicted(("1.50",))}


@given(st.lists(st.text(st.characters(codec="utf-8")).map(str.strip), min_size=1), st.sampled_from(",;\t"))
def test_any_text_survives(read, answers, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("id", "answer"), *enumerate(answers)])
    lines = "\n".join(json.dumps({"id": id, "answer": text}, ensure_ascii=False) for id, text in enumerate(answers))
    assert read(table.getvalue()) == read(lines) == {str(id): Predicted((text,)) for id, text in enumerate(answers)}


KEYS = st.sampled_from(["id", "answer", "candidates", "explanation", "caption", "format", "1"])


@given(st.recursive(st.none() | st.booleans() | KEYS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)))
def test_any_json_is_read_or_refused(read, value):
    with suppress(KgvqaError):
        assert all(isinstance(text, str) for one in read(json.dumps(value)).values() for text in one.answers)


def test_our_candidates_count_even_when_declined(read):
    declined = Answer(None, 0.1, (Candidate("cup", 0.1), Candidate("mug", 0.05)), None, (), "")
    failed = Answer(None, 0.0, (), None, (), "")
    content = "".join(json.dumps({"id": id} | one.to_dict()) + "\n" for id, one in enumerate([declined, failed]))
    assert read(content) == {"0": Predicted(("cup", "mug")), "1": Predicted()}


def test_an_answer_comes_before_a_plain_list_of_choices(read):
    assert read('{"id": 1, "answer": "b", "candidates": ["a", "b"]}')["1"].answers == ("b", "a")


def test_fields_can_be_named(read):
    content = "id,answer,prediction,why\n1,gold,guess,it barks\n"
    assert read(content, answer_field="Prediction", explanation_field="why") == {"1": Predicted(("guess",), "it barks")}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no predictions"),
        ("[]", "no predictions"),
        ("id,answer\n1,a\n1,b\n", "line 3: question 1 already has a different prediction"),
        ('{"1": "a", "1": "b"}', "'1' appears twice"),
        ("id,answer,prediction\n1,a,b\n", "could be 'answer' or 'prediction': say which with --answer-field"),
        ("id,answer,answer\n1,a,b\n", "two columns are called"),
        ("id,guess\n1,a\n", "--answer-field"),
        ("id,answer\n1,red, blue\n", "line 2 has more than 2 cells"),
        ('id,answer\n1,"open\n2,b\n', "line 2 has a quote"),
        ("id,answer\n,a\n", "line 2: it has no question_id"),
        ('{"id": 1, "answer": "a"}\n{"id": 2, "ans', "cut short.*line 2"),
        ('{"id": 1, "answer": true}', "should be text"),
        ('{"id": 1, "format": 2, "candidates": [{"answer": "a"}]}', "newer kgvqa"),
        ("id,answer\n1,caf\xe9".encode("latin-1"), "not UTF-8"),
        ("dog\ncat\n", "neither JSON nor a table"),
        pytest.param("id,answer\n1," + "a" * 10_001, "the limit is 10,000", id="long"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
    ],
)
def test_what_is_unclear_is_refused(read, content, message):
    with pytest.raises(KgvqaError, match=message):
        read(content)
