"""OK-VQA's authors stemmed its answers with a program that they did not release. This imitates it from examples."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from Stemmer import Stemmer as Snowball

from kgvqa.text.linking import singular

_ENGLISH = Snowball("english")


class Stemmer:
    """An answer or a word that the examples hold goes as it went there. Others lose a plural or an "-ing"."""

    def __init__(self, examples: Iterable[tuple[str, str]]) -> None:
        """Each example is an answer as it was typed and as it was stemmed."""
        pairs = list(examples)
        self._answers = _commonest(pairs)
        aligned = [(raw.split(), stemmed.split()) for raw, stemmed in pairs if not _is_quantity(raw)]
        self._words = _commonest(
            pair for raw, stemmed in aligned if len(raw) == len(stemmed) for pair in zip(raw, stemmed, strict=True)
        )
        self._stems = {word for _, stemmed in aligned for word in stemmed}

    def __call__(self, answer: str) -> str:
        if answer in self._answers:
            return self._answers[answer]
        return answer if _is_quantity(answer) else " ".join(map(self._word, answer.split()))

    def _word(self, word: str) -> str:
        if word in self._words:
            return self._words[word]
        if word in self._stems:
            return word
        base = singular(word.removesuffix("'s"))
        if base in self._stems or not base.endswith("ing"):
            return base
        return next((verb for verb in _verbs(base) if verb in self._stems), _ENGLISH.stemWord(base))


def _is_quantity(answer: str) -> bool:
    """The release leaves "10 years" as it is."""
    return any(map(str.isdigit, answer))


def _verbs(word: str) -> list[str]:
    """What a word in "-ing" could be made from."""
    root = word.removesuffix("ing")
    if len(root) < 3:
        return []
    return [root, f"{root}e", *([root[:-1]] if root[-1] == root[-2] else [])]


def _commonest(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for before, after in pairs:
        counts[before][after] += 1
    return {before: max(sorted(after), key=after.__getitem__) for before, after in counts.items()}
