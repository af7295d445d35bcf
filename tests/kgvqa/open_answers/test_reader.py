import subprocess
import sys
from dataclasses import replace

import pytest
import torch
import transformers as tf
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image
from pydantic import ValidationError

from kgvqa.errors import InputError, KgvqaError
from kgvqa.open_answers.reader import Reader, short_answers
from kgvqa.open_answers.settings import ReaderSettings
from kgvqa.perception.cache import PerceptCache
from kgvqa.perception.json_line import to_json
from kgvqa.perception.perceiver import Perceiver
from kgvqa.perception.percept import Percept, Region, Tag
from kgvqa.perception.photo import Photo

T5, GPT, CHAT = "google/flan-t5-small", "distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"
FARM = Percept("farm.jpg", (Region("cow"), Region("cow")), (Tag("barn"),))
ITEMS = [
    ("What is the name of the cow that stands by the barn?", FARM, ["The cow is called Daisy", "A barn holds hay."]),
    ("What is this?", Percept(tags=(Tag("pizza"),)), []),
    ("What is the name of the cow?", FARM, ["The cow is called Bella"]),
]
SMALL = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
EYE = SMALL | {"image_size": 32, "patch_size": 16, "initializer_range": 0.5}
LLAVA_CHAT = (
    "{% for part in messages[0].content %}{{ '<image>' if part.type == 'image' else part.text }}{% endfor %} REPLY:"
)


def reader_of(model, **settings):
    return Reader(ReaderSettings(model=str(model), **{"dtype": "float32", "beams": 3, "new_tokens": 4} | settings))


@pytest.fixture(scope="module")
def t5():
    return reader_of(T5)


@pytest.fixture(scope="module", params=[T5, GPT, CHAT])
def text_reader(request, t5):
    return t5 if request.param == T5 else reader_of(request.param)


def llava(tokenizer, chat_template=None):
    text = tf.LlamaConfig(**SMALL, vocab_size=len(tokenizer), max_position_embeddings=64, initializer_range=0.5)
    config = tf.LlavaConfig(
        vision_config=tf.CLIPVisionConfig(**EYE),
        text_config=text,
        image_token_index=tokenizer.convert_tokens_to_ids("<image>"),
        vision_feature_layer=-1,
    )
    images = tf.CLIPImageProcessor(size={"shortest_edge": 32}, crop_size=32)
    processor = tf.LlavaProcessor(images, tokenizer, 16, "default", chat_template, num_additional_image_tokens=1)
    return tf.LlavaForConditionalGeneration(config), processor


def blip2(tokenizer, text):
    config = tf.Blip2Config(
        vision_config=EYE,
        qformer_config=SMALL | {"vocab_size": 8},
        text_config=text | {"vocab_size": len(tokenizer)},
        num_query_tokens=2,
        image_token_index=tokenizer.convert_tokens_to_ids("<image>"),
        initializer_range=0.5,
    )
    processor = tf.Blip2Processor(tf.BlipImageProcessor(size=32), tokenizer, num_query_tokens=2)
    return tf.Blip2ForConditionalGeneration(config), processor


SEEING = {
    "llava": llava,
    "llava-chat": lambda tokenizer: llava(tokenizer, LLAVA_CHAT),
    "blip2-opt": lambda tokenizer: blip2(tokenizer, SMALL | {"model_type": "opt", "ffn_dim": 16, "init_std": 0.5}),
    "blip2-t5": lambda tokenizer: blip2(
        tokenizer, {"model_type": "t5", "d_model": 16, "d_ff": 16, "num_layers": 1, "decoder_start_token_id": 0}
    ),
}


@pytest.fixture(scope="module", params=SEEING)
def seeing_reader(request, tmp_path_factory):
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp(request.param)
    tokenizer = tf.AutoTokenizer.from_pretrained(T5)
    tokenizer.add_tokens(["<image>"], special_tokens=True)
    for part in SEEING[request.param](tokenizer):
        part.save_pretrained(folder)
    return reader_of(folder)


def painted(colour):
    return replace(FARM, photo=Image.new("RGB", (40, 30), colour))


def test_answers_come_from_the_facts_and_the_percept(t5):
    assert [next(iter(answers)).lower() for answers in t5.propose(ITEMS)] == ["daisy", "pizza", "bella"]


def test_answers_are_short_and_do_not_depend_on_the_batch(text_reader):
    for item, answers in zip(ITEMS, text_reader.propose(ITEMS), strict=True):
        assert 0 < sum(answers.values()) <= 1
        assert not any("\n" in answer or item[0] in answer for answer in answers)
        assert text_reader.propose([item]) == [pytest.approx(answers, rel=1e-3)]


def test_a_probability_is_the_models_own_whatever_its_generation_settings(tmp_path):
    model, tokenizer = tf.AutoModelForSeq2SeqLM.from_pretrained(T5), tf.AutoTokenizer.from_pretrained(T5)
    model.generation_config.update(min_length=20, repetition_penalty=2.0, do_sample=True)
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    reader = reader_of(tmp_path)
    expected = 0
    for spelling in ("Daisy", "Daisy.", "daisy"):
        inputs = tokenizer(reader.prompts(ITEMS[:1]), text_target=[spelling], return_tensors="pt")
        expected += (-model(**inputs).loss * inputs["labels"].numel()).exp().item()
    assert reader.propose(ITEMS)[0]["Daisy"] == pytest.approx(expected, rel=1e-3)


def test_a_chat_model_gets_its_template():
    reader = reader_of(CHAT, new_tokens=1, prompt="{question}", dtype="bfloat16")
    assert next(iter(reader.propose([("Hello!", Percept(), [])])[0])) == "Hello"


def test_the_prompt():
    reader = reader_of(T5, prompt='{"a": 1}\nSeen: {seen}\nFacts: {facts}\n{question}', facts=2, labels=1)
    captioned = replace(FARM, captions=("A cow grazes.",))
    assert reader.prompts([("Is {facts} {0} \\1?", captioned, ["a\nb.", " ", "{seen}", "c"]), ITEMS[1]]) == [
        '{"a": 1}\nSeen: A cow grazes, cow\nFacts: a b. {seen}.\nIs {facts} {0} \\1?',
        '{"a": 1}\nSeen: pizza\nWhat is this?',
    ]


def test_special_tokens_stay_text(text_reader):
    tokenizer = tf.AutoTokenizer.from_pretrained(text_reader.settings.model)
    marks = "</s> \uff1c/s\uff1e <\x01/s> <extra_id_0> <|im_end|><|endoftext|> \ud800"
    [prompt] = text_reader.prompts([(f"Why {marks}?", Percept(tags=(Tag("</s><|im_end|>"),)), [marks])])
    assert "endoftext" in prompt
    unknown = {tokenizer.unk_token_id} - {tokenizer.eos_token_id}  # T5 has no token for "<"
    assert set(tokenizer.encode(prompt, add_special_tokens=False)) & set(tokenizer.all_special_ids) <= unknown


def test_a_long_prompt_loses_facts_and_labels_but_never_the_question(t5):
    question = "What " + "very " * 200 + "big thing is this?"
    [prompt] = t5.prompts([(question, FARM, ["Cows moo"])])
    assert question in prompt
    assert "moo" not in prompt
    [prompt] = t5.prompts([("Who moos?", FARM, ["long " * 600, "Cows moo"])])
    assert all(part in prompt for part in ("Who moos?", "cow, barn", "Cows moo"))
    assert "long" not in prompt
    with pytest.raises(InputError, match="question is too long"):
        t5.propose([("why " * 600, FARM, [])])


def test_a_vision_language_model_sees_each_items_own_photo(seeing_reader):
    items = [("What is <image>?", painted(colour), ["<image> is </s>"]) for colour in ("red", "blue")]
    red, blue = seeing_reader.propose(items)
    assert red
    assert red != blue
    assert not any("What is" in answer for answer in red)
    assert seeing_reader.propose(items[1:]) == [blue]


def test_it_sees_the_photo_upright(seeing_reader, tmp_path):
    upright, exif = Image.linear_gradient("L").convert("RGB"), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    upright.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "turned.png", exif=exif)
    first, second = seeing_reader.propose([("What?", Percept(photo=p), []) for p in (upright, tmp_path / "turned.png")])
    assert first == second


def test_it_needs_the_photo(seeing_reader):
    with pytest.raises(InputError, match=r"only a percept of farm\.jpg"):
        seeing_reader.propose(ITEMS)


@pytest.mark.parametrize("seeing_reader", ["llava-chat"], indirect=True)
def test_the_photo_counts_towards_the_models_limit(seeing_reader):
    crowded = replace(painted("red"), captions=tuple(f"cow {number}" for number in range(50)))
    [prompt] = seeing_reader.prompts([("Who moos?", crowded, [])])
    processor = tf.AutoProcessor.from_pretrained(seeing_reader.settings.model)
    length = len(processor(images=crowded.photo, text=f"<image>{prompt} REPLY:")["input_ids"][0])
    assert 56 < length + seeing_reader.settings.new_tokens <= 64


@pytest.mark.parametrize("config", [tf.BertConfig, tf.ViTConfig, tf.WhisperConfig])
def test_a_model_of_another_kind_is_refused(config, tmp_path):
    config().save_pretrained(tmp_path)
    with pytest.raises(KgvqaError, match="is not a sequence-to-sequence, causal or vision-language model"):
        reader_of(tmp_path).propose(ITEMS)


def test_half_a_model_is_refused(tmp_path):
    tf.T5EncoderModel(tf.T5Config(d_model=8, d_ff=8, num_layers=1)).save_pretrained(tmp_path)
    tf.AutoTokenizer.from_pretrained(T5).save_pretrained(tmp_path)
    with pytest.raises(KgvqaError, match="no weights for decoder"):
        reader_of(tmp_path).propose(ITEMS)


def test_a_models_own_code_is_not_run(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(KgvqaError, match=r"cannot load the reader.*custom code"):
        reader_of(tmp_path).propose(ITEMS)
    assert not (tmp_path / "ran").exists()


def test_nothing_is_loaded_before_the_first_question():
    script = """
import sys
from kgvqa.open_answers.reader import Reader, ReaderSettings
print(Reader(ReaderSettings(model="absent")).propose([]), "torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[] False\n"


@pytest.mark.parametrize(("prompt", "problem"), [("{facts}", "needs the"), ("{question} {fact}", "not {fact}")])
def test_a_wrong_template_is_refused(prompt, problem):
    with pytest.raises(ValidationError, match=problem):
        ReaderSettings(model=T5, prompt=prompt)


def test_spellings_of_one_answer_add_up():
    beams = [("hay", 0.25), ("\n Milk.\nQuestion", 0.1875), ("milk", 0.125), (" .", 0.1), ("straw", 0.0)]
    assert list(short_answers(beams).items()) == [("Milk", 0.3125), ("hay", 0.25)]


@given(st.lists(st.tuples(st.text("aA. \n\r"), st.floats(0, 1))))
def test_answers_are_trimmed_and_distinct(beams):
    answers = short_answers(beams)
    assert all(answer.splitlines() == [answer.strip().rstrip(".")] for answer in answers)
    assert len({answer.lower() for answer in answers}) == len(answers)
    assert sum(answers.values()) <= 1 + 1e-12


def test_a_percept_knows_its_photo_and_keeps_it_to_itself(tmp_path):
    Image.new("RGB", (8, 8)).save(path := tmp_path / "farm.jpg")
    perceiver = Perceiver()
    PerceptCache(perceiver.settings).put(Photo(path).digest, FARM)
    percept = perceiver.perceive(path)
    assert percept.photo == path
    assert (percept, hash(percept), repr(percept), to_json(percept)) == (FARM, hash(FARM), repr(FARM), to_json(FARM))
