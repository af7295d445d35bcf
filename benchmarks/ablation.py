"""Trains and tests a config on one FVQA split, once whole and once with each part changed.

    python benchmarks/ablation.py FVQA_FOLDER OUT_FOLDER [--config quick] [--split 0] [--validation] [--variants ...]
    kgvqa report OUT_FOLDER/whole OUT_FOLDER

A run that is started again resumes.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from kgvqa.config import Config, load_config
from kgvqa.experiments.answering import BLANK_QUESTION
from kgvqa.experiments.experiment import Experiment
from kgvqa.experiments.fvqa import FvqaTask
from kgvqa.perception.percept import Percept

HEADS = Config().model.heads.model_dump()
VARIANTS = {
    "whole": {},
    "no-precedents": {"retrieval": {"precedents": False}},
    "one-ranker": {"retrieval": {"rankers": 1}},
    "paper-retrieval": {"retrieval": {"method": "paper"}},
    "no-match-features": {"model": {"match_features": False}, "training": {"network": {"epochs": 8}}},
    "fact-graph-only": {"model": {"visual": "none", "semantic": "none"}},
    "causal-views": {"model": {"heads": HEADS}},
    "random-views": {"model": {"heads": HEADS, "guide": "random"}},
    "question-blind": {},
    "image-blind": {},
}


class QuestionBlind(FvqaTask):
    def questions(self, part, split):
        return [replace(asked, question=BLANK_QUESTION) for asked in super().questions(part, split)]


class ImageBlind(Experiment):
    def percepts(self, config, questions):
        return {asked.image: Percept(asked.image) for asked in questions}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--config", default="quick")
    parser.add_argument("--split", type=int, default=0)
    parser.add_argument("--validation", action="store_true")
    parser.add_argument("--note", default="")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    arguments = parser.parse_args()
    task = FvqaTask(arguments.data)
    with task.store(None) as store:
        blind = {
            "question-blind": Experiment(QuestionBlind(arguments.data), store, note=arguments.note),
            "image-blind": ImageBlind(task, store, note=arguments.note),
        }
        usual = Experiment(task, store, note=arguments.note)
        for name in arguments.variants:
            config = load_config(arguments.config).changed(VARIANTS[name])
            experiment = blind.get(name, usual)
            options = {"validation": arguments.validation, "blind_baselines": False}
            results = experiment.benchmark(config, name, arguments.split, arguments.out / name, **options)
            print(name, *(f"{score} {results.scores[score]:.2f}" for score in ("top_1", "top_3")), flush=True)


if __name__ == "__main__":
    main()
