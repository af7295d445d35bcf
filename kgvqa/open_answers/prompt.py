"""What a reader is told: the question, what was seen and the facts, in as many tokens as there is room for."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from kgvqa.errors import InputError
from kgvqa.open_answers.settings import PLACEHOLDER, ReaderSettings
from kgvqa.perception.percept import Percept


class Prompter:
    def __init__(self, settings: ReaderSettings, tokenizer: Any) -> None:
        self._settings = settings
        self._tokenizer = tokenizer
        markup = [token for token in tokenizer.get_added_vocab() if len(token.strip()) > 1 and not token.isalnum()]
        self._markup_start = re.compile(f"(?={'|'.join(map(re.escape, markup)) or '(?!)'}).")

    def write(self, question: str, percept: Percept, facts: Sequence[str], room: int) -> str:
        """`room` is the most tokens that the model can take."""
        question = self._plain(question)
        seen = self._phrases(percept.captions) + self._phrases(percept.labels())[: self._settings.labels]
        sentences = [f"{fact}." for fact in self._phrases(facts)[: self._settings.facts]]
        wanted = min(room, self._settings.prompt_tokens)
        if self.length(prompt := self._filled(question, seen, sentences)) <= wanted:
            return prompt
        if (least := self.length(self._filled(question, [], []))) > room:
            raise InputError(f"the question is too long for the reader: it needs {least} tokens, and {room} fit")
        kept_seen: list[str] = []
        kept_facts: list[str] = []
        for rank in range(max(len(seen), len(sentences))):
            for offered, kept in ((seen, kept_seen), (sentences, kept_facts)):
                if rank < len(offered):
                    kept.append(offered[rank])
                    if self.length(self._filled(question, kept_seen, kept_facts)) > wanted:
                        kept.pop()
        return self._filled(question, kept_seen, kept_facts)

    def length(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def _filled(self, question: str, seen: list[str], facts: list[str]) -> str:
        values = {"question": question, "seen": ", ".join(seen), "facts": " ".join(facts)}
        return "\n".join(
            PLACEHOLDER.sub(lambda match: values[match[1]], line)
            for line in self._settings.prompt.split("\n")
            if not (names := PLACEHOLDER.findall(line)) or any(values[name] for name in names)
        )

    def _phrases(self, texts: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, (self._plain(text).rstrip(". ") for text in texts))))

    def _plain(self, text: str) -> str:
        """One line, in which a space breaks up each of the model's own tokens.

        Tokenizers can be told to split special tokens, but would split the chat template's and the image's too.
        """
        # Normalised here, or the tokenizer's own normalising could put such a token together.
        line = " ".join(unicodedata.normalize("NFKC", text).split())
        return self._markup_start.sub(r"\g<0> ", "".join(filter(str.isprintable, line)))
