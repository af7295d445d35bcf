"""How OK-VQA is scored."""

from collections.abc import Sequence
from pathlib import Path

from kgvqa.datasets.example import Asked
from kgvqa.datasets.okvqa import Annotation, Okvqa
from kgvqa.experiments.attempt import Attempt
from kgvqa.experiments.task import Labels, Task
from kgvqa.metrics.vqa import EXACT, OFFICIAL, Scorer, vqa_scorer
from kgvqa.metrics.wording import says_the_same
from kgvqa.runs.record import Outcome, Stage
from kgvqa.store import FactStore, open_store

_OFFICIAL_QUESTIONS = 14_055


class OkvqaTask(Task):
    name, splits, default_config = "okvqa", (None,), "okvqa"
    scorer = f"{OFFICIAL.name} {OFFICIAL.version}, on the field {OFFICIAL.field}"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.data = Okvqa(folder)

    def questions(self, part: str, split: int | None) -> list[Asked]:
        return self.data.part(part)

    def photo(self, image: str) -> Path:
        return self.data.photo(image)

    def store(self, address: str | None) -> FactStore:
        """OK-VQA has no facts of its own."""
        return open_store(address)

    def labels(self, questions: Sequence[Asked]) -> list[Labels]:
        return [
            Labels({answer: EXACT(answer, annotation) for answer in annotation.answers if answer.strip()})
            for annotation in self.data.gold(questions)
        ]

    def judge(self, attempts: Sequence[Attempt], training: Sequence[Asked]) -> list[Outcome]:
        annotations, stemmed = self.data.gold(one.asked for one in attempts), vqa_scorer("stemmed", self.data)
        return [_outcome(*pair, stemmed) for pair in zip(attempts, annotations, strict=True)]

    def describe(self) -> str:
        count = sum(len(self.data.part(part)) for part in ("train", "test"))
        return f"{count:,} of OK-VQA's {_OFFICIAL_QUESTIONS:,} questions"


def _outcome(attempt: Attempt, annotation: Annotation, stemmed: Scorer) -> Outcome:
    def credit(names: Sequence[str], scorer: Scorer = OFFICIAL) -> float:
        return max((scorer(name, annotation) for name in names), default=0)

    first, accepted = attempt.answer.ranked[:1], list(dict.fromkeys(annotation.answers))
    scores = {
        "accuracy": credit(first),
        "accuracy_stemmed": credit(first, stemmed),
        "ceiling": credit(attempt.options),
        "cites_a_fact": attempt.answer.fact is not None,
        "declined": attempt.answer.answer is None,
        **{f"accuracy_{name}": credit(names[:1]) for name, names in attempt.baselines.items()},
    }
    if scores["accuracy"]:
        lost = None
    elif any(says_the_same(name, answer) for name in first for answer in accepted):
        lost = Stage.WORDED_DIFFERENTLY
    elif not attempt.concepts:  # with no gold fact, nothing says what should have been seen
        lost = Stage.NOT_SEEN
    else:
        lost = Stage.RANKED_WRONG if scores["ceiling"] else Stage.NOT_RETRIEVED
    groups = {"category": annotation.category, "supporting fact": "cited" if attempt.answer.fact else "none"}
    return attempt.outcome(accepted, scores, groups, lost)
