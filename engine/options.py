"""What a user can choose about training."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

DEFAULT_SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2"


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = Field(0, ge=0, lt=2**31)

    similarities: tuple[str, ...] = Field(("p1", "p2-tfidf", "p2-esim"), min_length=1)
    """iSRec's mix. The default is the paper's best."""
    meta_paths: tuple[str, ...] = ()
    """Further meta-paths, such as System-Provider-System, that join the mix."""
    neighbours: int = Field(15, ge=1, le=1000)
    clusters: int = Field(0, ge=0)
    """The paper's k_clu: search only this many topic clusters. 0 searches every system."""
    lda_topics: Annotated[int, Field(ge=2, le=1000)] | Literal["auto"] = 55
    lda_sweeps: int = Field(1000, ge=10)

    topics: Annotated[int, Field(ge=2, le=500)] | None = None
    """bi-SWTM's K. The default is 100, or fewer for a small registry."""
    topic_context: int = Field(1, ge=0, le=5)
    """bi-SWTM's C: how many sentences on each side of a sentence are its neighbours."""
    topic_recipe: Literal["default", "paper"] = "default"
    search: bool = True
    """False skips the category classifier, and the topics unless the ranker needs them."""
    ranker: bool = True
    """False skips the default recommender, so that `best` is iSRec."""

    sentence_model: str = DEFAULT_SENTENCE_MODEL
    """A Hugging Face repository or a folder with an ONNX encoder, or "off"."""

    @property
    def mix(self) -> list[str]:
        return list(dict.fromkeys(name.strip().lower() for name in (*self.similarities, *self.meta_paths)))
