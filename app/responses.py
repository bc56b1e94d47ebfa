"""The shapes of what the use cases return. They only describe it, for OpenAPI: answering does not build them."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..registry.records import Kind, Status
from .neighbourhoods import NodeKind


class Problem(BaseModel):
    code: str
    message: str
    field: str | None = Field(None, description="The field or parameter at fault.")


class ErrorBody(BaseModel):
    error: Problem


class Health(BaseModel):
    status: Literal["ok"]
    model: str | None = Field(None, description="The id of the training that answers.")
    neo4j: bool | None = Field(None, description="Whether Neo4j answered the last probe.")


# Ranked answers


class Reason(BaseModel):
    kind: str
    text: str
    refs: list[str] = Field(description="The ids or words that the text speaks of.")
    share: float | None = Field(None, description="How much of the score this accounts for.")


class Named(BaseModel):
    id: str
    name: str


class Neighbour(Named):
    description: str
    url: str | None
    categories: list[str]
    score: float
    reasons: list[Reason]


class Result(Neighbour):
    status: Status
    placeholder: bool = Field(description="Systems use it, but nothing describes it.")
    provider: str | None


class Recommendation(Result):
    probability: float | None = Field(None, description="The chance that such a system uses it, if the method has one.")
    answers: str | None = Field(None, description="In a stack: the words of the requirement that it answers.")
    alternatives: list["Recommendation"] = Field([], description="In a stack: services that could take its place.")


class SearchHit(Result):
    sentence: str | None = Field(None, description="The sentence of its description that matches best.")
    operation: dict[str, Any] | None = Field(None, description="The operation that matched, if one did.")


class Answer(BaseModel):
    notes: list[str] = Field(description="What to know about this answer, such as why it is empty.")
    method: str
    took_ms: float


class Recommendations(Answer):
    results: list[Recommendation]


class SearchHits(Answer):
    results: list[SearchHit]


class LikelyCategory(BaseModel):
    name: str
    score: float


class Classification(Answer):
    results: list[LikelyCategory]


class NearSentence(Named):
    sentence: str
    score: float


class NearWord(BaseModel):
    word: str
    score: float


class Nearest(Answer):
    grain: str | None = Field(description="Whether the text was read as a word, phrase, sentence or paragraph.")
    sentences: list[NearSentence]
    words: list[NearWord]


class Similar(Answer, Named):
    kind: Kind
    path: str
    results: list[Neighbour]


class ServiceSummary(Named):
    description: str
    status: Status
    placeholder: bool
    provider: str | None
    url: str | None
    source: str | None
    uses: int


class Alternatives(Answer):
    service: ServiceSummary
    results: list[Result]


class DuplicateGroup(BaseModel):
    services: list[ServiceSummary]
    score: float
    evidence: list[Reason]


class Duplicates(BaseModel):
    groups: list[DuplicateGroup]
    total: int


class Subject(Named):
    kind: NodeKind


class AffectedSystem(Named):
    owner: str | None
    depth: int = Field(description="1 if it uses a failing service itself.")
    uses: str = Field(description="The service by which the failure reaches it.")
    through: str | None = Field(description="The affected system that exposes that service.")


class AffectedOwner(BaseModel):
    name: str
    systems: list[str]


class Impact(BaseModel):
    subject: Subject
    services: list[str]
    systems: list[AffectedSystem]
    owners: list[AffectedOwner]
    notes: list[str]


# The registry


class Record(Named):
    """Empty fields are left out. Fields that apiloom does not know come back as they were given."""

    model_config = ConfigDict(extra="allow")

    description: str = ""
    categories: list[str] = []
    url: str | None = None
    source: str | None = None


class Service(Record):
    status: Status
    provider: str | None = None
    version: str | None = None
    aliases: list[str] = []
    operations: list[dict[str, Any]] = []
    placeholder: bool = False


class System(Record):
    services: list[str]
    exposes: list[str] = []
    owner: str | None = None
    created: str | None = None


class Deleted(BaseModel):
    id: str
    placeholder: bool = Field(description="Systems still use the service, so a placeholder stays in its place.")


class Page(BaseModel):
    total: int
    limit: int
    offset: int
    next_offset: int | None = Field(description="The offset of the next page, or null on the last.")


class Services(Page):
    results: list[Service]


class Systems(Page):
    results: list[System]


class Group(BaseModel):
    name: str
    services: int
    systems: int


class Groups(Page):
    results: list[Group]


class Node(Named):
    status: str | None
    weight: int


class Relation(BaseModel):
    relation: str
    kind: NodeKind
    title: str
    weighed_by: str = Field(description="What a node's weight counts.")
    total: int
    nodes: list[Node]


class Neighbourhood(Subject):
    groups: list[Relation]


class QueryParameter(BaseModel):
    name: str
    type: str
    description: str
    required: bool
    example: str | int


class LibraryQuery(BaseModel):
    name: str
    purpose: str
    details: str
    needs_training: bool
    parameters: list[QueryParameter]
    cypher: str


class Library(BaseModel):
    results: list[LibraryQuery]


class QueryRows(BaseModel):
    name: str
    parameters: dict[str, Any]
    columns: list[str]
    rows: list[dict[str, Any]]
    took_ms: float


# The model


class Topic(BaseModel):
    id: int
    name: str
    words: list[str]
    services: int = Field(description="How many services have it as their main topic.")
    examples: list[Named]


class Topics(Answer):
    results: list[Topic]


class Weight(BaseModel):
    name: str
    pattern: str | None
    scenario: str
    weight: float


class ModelSummary(BaseModel):
    id: str
    trained_at: str
    age_seconds: int
    graph_id: str
    revision: int
    up_to_date: bool = Field(description="It has taken in every write.")
    edited_since_training: bool
    services: int
    systems: int
    weights: list[Weight]


class RetiredInUse(Named):
    systems: int


class Statistics(BaseModel):
    services: int
    systems: int
    categories: int
    providers: int
    uses: int
    deprecated: int
    retired: int
    placeholders: int
    systems_at_risk: int = Field(description="Systems that use a retired service.")
    revision: int
    retired_in_use: list[RetiredInUse]
    model: ModelSummary | None
    evaluations: dict[str, dict[str, Any]] = Field(description="The last report on each subject.")


class Step(BaseModel):
    step: str
    at_seconds: float


class Task(BaseModel):
    id: str
    kind: Literal["train"]
    status: Literal["running", "succeeded", "failed"]
    progress: str = Field(description="What it is doing now.")
    steps: list[Step]
    started_at: str
    finished_at: str | None
    result: dict[str, Any] | None = Field(description="The report of `apiloom train --json`.")
    error: Problem | None


class Tasks(BaseModel):
    results: list[Task]
