"""The bodies of requests and replies, from which the OpenAPI page is made."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from hybridsp.api.options import DEFAULT_K
from hybridsp.notation import NOTATIONS, OUTPUT_NOTATIONS
from hybridsp.server.settings import MAX_READINGS

Answer = list[bool | int | float | str]
Status = Literal["answered", "unsure", "unknown_entity", "no_parse"]
# With a constraint, pydantic also refuses half a surrogate pair, which JSON can spell.
Text = Annotated[str, Field(min_length=1)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Earlier(BaseModel):
    """The reply to the question before, or just these of its fields."""

    question: Text
    understood_as: Text | None = None
    form: Text | None = Field(description="In the lambda notation.")
    confidence: float = Field(default=1.0, ge=0, le=1)
    status: Status = "answered"


class Asking(_Request):
    question: Text
    after: Earlier | None = Field(default=None, description="What the question may follow up.")


class Parsing(Asking):
    model_config = ConfigDict(json_schema_extra={"examples": [{"question": "How many are there?"}]})

    k: int = Field(default=DEFAULT_K, ge=1, le=MAX_READINGS, description="Most readings to list.")
    notation: str = Field(default="lambda", json_schema_extra={"enum": [*OUTPUT_NOTATIONS]})
    explain: bool = False


class Executing(_Request):
    form: Text
    notation: str = Field(default="lambda", json_schema_extra={"enum": [*NOTATIONS]})


class Teaching(_Request):
    """A question with either its form, in the lambda notation, or its answer."""

    question: Text
    form: Text | None = None
    answer: Answer | Text | None = Field(default=None, description="A list, or `A | B`.")

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.form is None) == (self.answer is None):
            raise ValueError('give either "form" or "answer"')
        return self


class Reading(BaseModel):
    form: str
    answer: Answer | None
    confidence: float
    sources: list[str]
    understood_as: str | None = None


class Parsed(BaseModel):
    question: str
    status: Status
    form: str | None
    answer: Answer | None = Field(description="Null only when nothing was executed.")
    confidence: float
    candidates: list[Reading]
    reason: str | None = Field(default=None, description="Why the status is not `answered`.")
    understood_as: str | None = Field(default=None, description="A follow-up, written out.")
    explanation: dict[str, object] | None = None


class Executed(BaseModel):
    form: str
    answer: Answer


class Taught(BaseModel):
    """The line that was added to the file."""

    question: str
    answer: Answer | None = None
    form: str | None = None


class Failure(BaseModel):
    error: str
