import re
from typing import Literal

from pydantic import Field, field_validator

from kgvqa.settings import Settings

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class ReaderSettings(Settings):
    model: str = Field(min_length=1)
    """A Hugging Face name or a folder: a sequence-to-sequence, causal or vision-language model."""
    prompt: str = (
        "Please answer the following question.\nBackground: {facts}\nI am looking at a picture with {seen}.\n{question}"
    )
    """`{seen}` is the photo's captions and labels. A line whose placeholders are all empty is left out."""
    facts: int = Field(default=3, ge=0, le=100)
    labels: int = Field(default=12, ge=0, le=100)
    prompt_tokens: int = Field(default=160, ge=1)
    """Facts and labels are left out to stay within this and the model's own limit. The question never is."""
    beams: int = Field(default=4, ge=2, le=64)
    """Also the most answers that a question gets."""
    new_tokens: int = Field(default=6, ge=1, le=256)
    batch_size: int = Field(default=16, ge=1)
    dtype: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    """`auto` is bfloat16 where the hardware has instructions for it, and otherwise float32."""

    @field_validator("prompt")
    @classmethod
    def _known_placeholders(cls, prompt: str) -> str:
        names = set(PLACEHOLDER.findall(prompt))
        if unknown := names - {"question", "seen", "facts"}:
            raise ValueError(f"the placeholders are {{question}}, {{seen}} and {{facts}}, not {{{min(unknown)}}}")
        if "question" not in names:
            raise ValueError("the prompt needs the placeholder {question}")
        return prompt
