"""n8n workflow exports. Only titles, tags, notes and node types are read: never settings, credentials or data."""

import re
from typing import Any

from ..drafts import MAX_NAME_LENGTH, Mention, Reading
from .disk import References
from .documents import Document, is_true, listed, mapping, names_in, short_digest, slug, string
from .operations import spell_out

CONTROL_NODES = frozenset(
    """
    agent aggregate aiTransform chat code compareDatasets compression convertToFile cron crypto dataTable dateTime
    debugHelper documentBinaryInputLoader documentDefaultDataLoader documentJsonInputLoader e2eTest editImage error
    evaluation executeCommand executeWorkflow executionData extractFromFile filter form ftp function functionItem git
    graphql guardrails html htmlExtract httpRequest iCal if informationExtractor interval itemLists jwt limit localFile
    manual manualChat markdown mcp mcpClient memoryBufferWindow memoryChatRetriever memoryManager merge modelSelector
    moveBinaryData n8n n8nTrainingCustomerDatastore n8nTrainingCustomerMessenger noOp postBin readBinaryFile
    readBinaryFiles readPDF readWriteFile removeDuplicates renameKeys respondToWebhook rssFeedRead schedule
    sentimentAnalysis set simulate sort splitInBatches splitOut spreadsheetFile sse ssh start stickyNote stopAndError
    summarize switch textClassifier timeSaved toolCalculator toolCode toolExecutor toolHttpRequest toolThink
    toolVectorStore toolWorkflow vectorStoreInMemory vectorStoreInMemoryInsert vectorStoreInMemoryLoad wait webhook
    workflow writeBinaryFile xml
    """.split()  # noqa: SIM905
)
CONTROL_FAMILIES = re.compile(r"(?:chain|outputParser|retriever|textSplitter)[A-Z]")
_VARIANT = re.compile(r"(?<=.)(?:Trigger|HitlTool|Tool)$")
_ROLE = re.compile(r"(?:tool|lmChat|lm)(?=[A-Z])")
_HEADING = re.compile(r"^#+[ \t]+(.+)", re.MULTILINE)


def is_workflow(body: dict[str, Any]) -> bool:
    workflow = _graph(body)
    if not isinstance(workflow.get("nodes"), list):
        return False
    return "connections" in workflow or any("n8n-nodes" in string(node, "type") for node in workflow["nodes"])


def read_workflows(documents: list[Document], reading: Reading, _references: References) -> None:
    for document in documents:
        details, nodes = _details(document.body), listed(_graph(document.body), "nodes")
        if not all(string(node, "type") for node in nodes):
            reading.problems.append(f"{document.where}: every node of an n8n workflow needs a type")
            continue
        active = (node for node in nodes if not is_true(node.get("disabled")))
        services = sorted({service for node in active if (service := integration(string(node, "type")))})
        notes = _notes(nodes)
        title = string(details, "name") or _title(document, notes)
        record = {
            "id": _id(details, nodes),
            "name": title,
            "description": "\n\n".join(filter(None, (title, string(details, "description"), *notes))),
            "categories": names_in(details, "tags") or names_in(details, "categories"),
            "services": services,
            "created": string(details, "createdAt")[:10],
        }
        if draft := reading.add_foreign(record, document.where, "system"):
            # n8n's own list names an integration that has nothing but a trigger after that trigger.
            draft.mentions = {service: Mention(_display_name(service), (f"{service}Trigger",)) for service in services}


def integration(node_type: str) -> str | None:
    """`gmail` for n8n-nodes-base.gmail, .gmailTrigger and .gmailTool. None for a node that calls no one service."""
    name = _VARIANT.sub("", node_type.rpartition(".")[2])
    return None if name in CONTROL_NODES or CONTROL_FAMILIES.match(name) else name


def _details(body: dict[str, Any]) -> dict[str, Any]:
    """n8n's template library wraps a workflow, once or twice, in an object with its title and description."""
    return mapping(body, "workflow") if mapping(body, "workflow", "workflow") else mapping(body, "workflow") | body


def _graph(body: dict[str, Any]) -> dict[str, Any]:
    return mapping(body, "workflow", "workflow") or mapping(body, "workflow") or body


def _notes(nodes: list[Any]) -> list[str]:
    """The longest first, which is mostly the overview. Moving a note on the canvas changes nothing."""
    stickies = (string(node, "parameters", "content") for node in nodes if string(node, "type").endswith(".stickyNote"))
    notes = {*stickies, *(string(node, "notes") for node in nodes)} - {""}
    return sorted(notes, key=lambda note: (-len(note), note))


def _id(details: dict[str, Any], nodes: list[Any]) -> str:
    """Older versions of n8n count from 1, so a number alone does not tell two servers' workflows apart."""
    id, name = string(details, "id"), string(details, "name")
    if id and not id.isdigit():
        return f"n8n:{id}"
    from_nodes = short_digest(
        sorted((string(node, "id"), string(node, "name"), string(node, "type")) for node in nodes)
    )
    return "n8n:" + "-".join(filter(None, (id, slug(name) if name else from_nodes)))


def _title(document: Document, notes: list[str]) -> str:
    """n8n names a download after its workflow. A file name of one word says less than a note's heading."""
    words = re.sub(r"[-_\s]+", " ", document.file.stem).lstrip("0123456789 ")
    heading = next((found[1] for note in notes if (found := _HEADING.search(note))), "")
    title = words if " " in words or not heading else heading.strip("*_ ")
    return (title[:1].upper() + title[1:])[:MAX_NAME_LENGTH] or "Untitled workflow"


def _display_name(service: str) -> str:
    words = spell_out(service[found.end() :] if (found := _ROLE.match(service)) else service)
    return words[:1].upper() + words[1:] + (" Chat Model" if service.startswith("lmChat") else "")
