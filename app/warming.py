"""Answering a few questions that nobody asked, so that no caller waits for kernels, the encoder or lazy indexes."""

from .recommending import RecommendRequest, recommend
from .searching import ClassifyRequest, SearchRequest, classify, search
from .workspace import Workspace

_SAMPLE = "Send a message with a map. Store payments."


def answer_samples(workspace: Workspace) -> None:
    model = workspace.models.current().model
    catalogue = model.catalogue
    # The registry's own words get further than the sample's, which it may not know.
    service = catalogue.service(int(catalogue.use_counts.argmax())) if len(catalogue.services) else {}
    text = f"{_SAMPLE} {service.get('description', '')[:200]}"
    for more in ({}, {"services": [service["id"]] if service else [], "stack": bool(model.best)}, {"method": "isrec"}):
        recommend(workspace, RecommendRequest.parse({"description": text, **more}))
    for query in (text, "mesage", "payment gateway"):  # A paragraph, a typo and a phrase take different paths.
        search(workspace, SearchRequest.parse({"query": query}))
    classify(workspace, ClassifyRequest.parse({"description": text}))
