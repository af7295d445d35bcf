"""The front door."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from threading import RLock
from typing import Self

from torch_geometric.data import HeteroData

from kgvqa.answer import Answer
from kgvqa.checkpoint import Checkpoint
from kgvqa.config import load_config
from kgvqa.device import default_device
from kgvqa.explanation import explain
from kgvqa.open_answers.reader import Reader
from kgvqa.perception.perceiver import Perceiver
from kgvqa.perception.percept import Percept
from kgvqa.perception.photo import PhotoSource
from kgvqa.progress import report, track
from kgvqa.reasoning import Reasoning, reason
from kgvqa.retrieval.knowledge import FactGoneError, Knowledge
from kgvqa.retrieval.retriever import Retriever
from kgvqa.retrieval.search import Hit, search
from kgvqa.store import FactStore, open_store
from kgvqa.text.encoder import TextEncoder
from kgvqa.text.limits import checked_question

Sources = str | Collection[str] | None
BATCH_SIZE = 64


class Engine:
    """Answers from the store as it is at each question. It may be shared between threads, which take turns."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        store: FactStore,
        perceiver: Perceiver | None = None,
        encoder: TextEncoder | None = None,
    ) -> None:
        self.checkpoint, self.store = checkpoint, store
        self._config = checkpoint.manifest.config
        checkpoint.networks.to(default_device())
        self._perceiver = perceiver or Perceiver(self._config.perception)
        self._knowledge = Knowledge(store, encoder or TextEncoder(self._config.text_encoder))
        self._reader = Reader(self._config.reader) if self._config.reader else None
        self._retriever: Retriever | None = None
        self._lock = RLock()

    @classmethod
    def load(
        cls,
        store: str | Path | FactStore | None = None,
        model: str | Path | None = None,
        config: str | Path | None = None,
        reader: str | None = None,
    ) -> Self:
        """`store` is an SQLite file or a Neo4j address, by default the user's own store.

        `model` is a checkpoint folder, by default the shipped one. `config` replaces its `perception` settings.
        `reader` is a language or vision-language model, by name or folder, whose answers join the candidates.
        """
        perceiver = Perceiver(load_config(config).perception) if config else None
        checkpoint = Checkpoint.load(model).with_reader(reader)
        facts = store if isinstance(store, FactStore) else open_store(store)
        if not facts.exists():
            report(f"nothing has been imported into {facts.address}")
        return cls(checkpoint, facts, perceiver)

    def ask(self, photo: PhotoSource | Percept, question: str, sources: Sources = None) -> Answer:
        """`photo` is a path, a file's bytes, a Pillow image or a percept. `sources` limits the facts to use."""
        return self.ask_many([(photo, question)], sources)[0]

    def ask_many(self, pairs: Sequence[tuple[PhotoSource | Percept, str]], sources: Sources = None) -> list[Answer]:
        """The same answers as `ask` gives one at a time, sooner."""
        answers = []
        for start in range(0, len(pairs), BATCH_SIZE):
            batch = pairs[start : start + BATCH_SIZE]
            try:
                answers += [self.explain(reasoning) for reasoning in self.reason(batch, sources)]
            except FactGoneError:
                answers += [self.explain(reasoning) for reasoning in self.reason(batch, sources)]
        return answers

    def perceive(self, photo: PhotoSource | Percept) -> Percept:
        return photo if isinstance(photo, Percept) else self._perceiver.perceive(photo)

    def reason(self, pairs: Sequence[tuple[PhotoSource | Percept, str]], sources: Sources = None) -> list[Reasoning]:
        """The first half of asking, for one batch: the graphs, and what the networks made of them."""
        questions = [checked_question(question) for _, question in pairs]
        percepts = [self.perceive(photo) for photo, _ in pairs]
        with self._lock:
            index, encoder = self._knowledge.index(sources), self._knowledge.encoder
            if self._retriever is None or self._retriever.index is not index:
                self._retriever = Retriever(index, self._config.retrieval, encoder.recall, self.checkpoint.precedents)
            return reason(self.checkpoint, encoder, self._retriever, self._reader, questions, percepts)

    def reason_about_all(self, pairs: Sequence[tuple[Percept, str]], description: str) -> Iterator[Reasoning]:
        """`reason`, batch by batch, with a progress bar."""
        for start in track(range(0, len(pairs), BATCH_SIZE), description):
            yield from self.reason(pairs[start : start + BATCH_SIZE])

    def explain(self, reasoning: Reasoning) -> Answer:
        """The second half."""
        return explain(reasoning, self._knowledge.stored, self._config.decline_above)

    def graphs(self, photo: PhotoSource | Percept, question: str, sources: Sources = None) -> HeteroData:
        """The question's visual, causal, semantic and fact graphs, for a model of your own."""
        evidence = self.reason([(photo, question)], sources)[0].evidence
        graph, index = evidence.graph().clone(), evidence.index
        del graph["statement"]
        graph["region"].names = [region.label for region in evidence.scene.regions]
        graph["entity"].names = [index.entities.names[entity] for entity in evidence.matches.entities]
        graph["entity", "fact", "entity"].names = [index.names(fact)[1] for fact in evidence.matches.facts.repeat(2)]
        return graph.apply(lambda values: values.float() if values.is_floating_point() else values)

    def search(self, text: str, limit: int = 10, offset: int = 0, sources: Sources = None) -> list[Hit]:
        """The facts nearest in meaning to `text`."""
        with self._lock:
            return search(self._knowledge, text, limit, offset, sources)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
