"""From explained questions to a checkpoint."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor

from kgvqa.config import FcgcCodConfig
from kgvqa.datasets.gqa import Question, pointer
from kgvqa.errors import KgvqaError
from kgvqa.progress import report
from kgvqa.provenance import digest
from kgvqa.training.fcgc_cod.answerer import Answerer
from kgvqa.training.fcgc_cod.backbone import backbone
from kgvqa.training.fcgc_cod.checkpoint import Checkpoint, Manifest
from kgvqa.training.fcgc_cod.scenes import Scenes
from kgvqa.training.fcgc_cod.vocabulary import Vocabulary, explanation_words
from kgvqa.training.loop import fit
from kgvqa.training.run_folder import claim, held_out_images


def train(
    config: FcgcCodConfig, questions: Sequence[Question], explanations: Mapping[str, str], scenes: Scenes, run: Path
) -> Checkpoint:
    """Writes a checkpoint into `run`. Called again with the same arguments, it carries on where it stopped."""
    settings, images = config.training, {question.image for question in questions}
    held_out = held_out_images(images, settings.validation_share, settings.seed)
    scenes.check_present(images)
    training = _teachable(
        [q for q in questions if q.image not in held_out], explanations, config.model.heads.max_tokens
    )
    _check_pointers(training, explanations, scenes)

    # Built before the folder is claimed, so that a wrong setting can be put right without choosing another.
    torch.manual_seed(settings.seed)
    features = scenes.get(training[0].image).kind
    lxmert, pieces = backbone(config.model, features.width, (question.text for question in training))
    vocabulary = Vocabulary(
        pieces=pieces,
        words=explanation_words(explanations[question.id] for question in training),
        answers=tuple(sorted({question.answer for question in training})),
    )
    manifest = Manifest(
        config=config,
        features=features,
        lxmert=lxmert.config.to_dict(),
        vocabulary=vocabulary,
        training_images=tuple(sorted(images - held_out)),
        validation_images=tuple(sorted(held_out)),
    )
    checkpoint = Checkpoint.around(manifest, lxmert)
    answerer = Answerer(checkpoint, scenes, images)
    labels = digest([(q, explanations.get(q.id)) for q in questions])
    if claim(run, {"config": config.model_dump(mode="json"), "questions": labels, "regions": scenes.digest(images)}):
        report(f"{run} is already trained")
        return Checkpoint.load(run)

    def loss(batch: Sequence[Question]) -> Tensor:
        if checkpoint.network.training:
            return answerer.loss(batch, [explanations[question.id] for question in batch])
        # The epoch is chosen by its share of wrong answers, found with no gold explanation to lean on.
        wrong = [said.answer != q.answer for said, q in zip(answerer.answer(batch), batch, strict=True)]
        return torch.tensor(sum(wrong) / len(wrong))

    validation, state = [question for question in questions if question.image in held_out], run / "unfinished"
    fit(checkpoint.network, loss, training, validation, settings, state / "fcgc-cod.safetensors", settings.seed)
    checkpoint.save(run)
    shutil.rmtree(state)
    return checkpoint


def _teachable(questions: Sequence[Question], explanations: Mapping[str, str], limit: int) -> list[Question]:
    explained = [question for question in questions if question.id in explanations]
    kept = [question for question in explained if len(explanations[question.id].split()) <= limit]
    left_out = (
        f"{len(questions) - len(explained):,} have no explanation, "
        f"and {len(explained) - len(kept):,} have one of more than {limit} tokens"
    )
    if not kept:
        raise KgvqaError(f"no question is left to train on: {left_out}")
    report(f"training on {len(kept):,} questions; {left_out}")
    return kept


def _check_pointers(questions: Sequence[Question], explanations: Mapping[str, str], scenes: Scenes) -> None:
    for question in sorted(questions, key=lambda question: question.image):  # so that each image is read once
        count = len(scenes.get(question.image).boxes)
        for word in explanations[question.id].split():
            if (pointer(word) or 0) >= count:
                raise KgvqaError(
                    f"the explanation of question {question.id} points at {word}, but {question.image} has "
                    f"{count} regions: use the features that the explanations were written for"
                )
