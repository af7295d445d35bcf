"""How the VQA challenge's evaluation rewrites an answer. Its oddities are kept, because published scores have them."""

import re
from functools import lru_cache

_MARKS = ';/[]"{}()=+\\_-><@`,?!'
_COMMA_IN_NUMBER = re.compile(r"[0-9],[0-9]")
_FULL_STOP = re.compile(r"\.(?![0-9])")
_MOST_FULL_STOPS = 32  # the original passes `re.UNICODE` where the count goes
_ARTICLES = frozenset({"a", "an", "the"})
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIGITS = {"none": "0"} | {word: str(number) for number, word in enumerate(_NUMBERS)}

_WORDS_BEFORE = {
    "n't": "ai are ca could did does do had has have is might must need ought sha should was were wo would",
    "n't've": "could had might should would",
    "'ve": "could might must not should they we what where who would you",
    "'d": "he how it someone something there they where who you",
    "'d've": "he it she somebody someone something there they we who y'all you",
    "'ll": "how it somebody someone something they what who why y'all you",
    "'re": "there they what why you",
    "'s": "he how somebody someone that there what when where who why",
}
_CONTRACTIONS = [word + ending for ending, words in _WORDS_BEFORE.items() for word in words.split()]
_RESTORED = {
    form[:at] + form[at + 1 :]: form
    for form in (*_CONTRACTIONS, "ma'am", "o'clock", "'ow's'at", "'twas", "y'all")
    for at, character in enumerate(form)
    if character == "'"
} | {"somebody'd": "somebodyd"}  # the original has this one backwards


@lru_cache(maxsize=1 << 16)
def without_punctuation(text: str) -> str:
    joins = bool(_COMMA_IN_NUMBER.search(text))
    fates = {ord(mark): "" if joins or f"{mark} " in text or f" {mark}" in text else " " for mark in _MARKS}
    return _FULL_STOP.sub("", text.translate(fates), count=_MOST_FULL_STOPS)


@lru_cache(maxsize=1 << 16)
def normalised(prediction: str) -> str:
    """Lower case without punctuation or articles, with digits for small numbers and apostrophes put back."""
    words = without_punctuation(prediction.replace("\n", " ").replace("\t", " ").strip()).lower().split()
    return " ".join(_DIGITS.get(word) or _RESTORED.get(word, word) for word in words if word not in _ARTICLES)
