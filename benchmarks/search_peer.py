"""neo4j-graphrag's side of search_graphrag.py: a job as JSON on standard input, hits and times on standard output.

Its embedder needs sentence-transformers, which cannot share an environment with apiloom's version of tokenizers.
"""

import json
import re
import sys
import time

import neo4j
from neo4j_graphrag.embeddings import SentenceTransformerEmbeddings
from neo4j_graphrag.retrievers import HybridRetriever

LUCENE_SYNTAX = re.compile(r"[^\w\s.']|\b(?:AND|OR|NOT)\b")


def main() -> None:
    job = json.loads(sys.stdin.readline())
    with neo4j.GraphDatabase.driver(job["uri"], auth=tuple(job["auth"]), notifications_min_severity="OFF") as driver:
        indexes = "content_embedding", "content_text"
        retriever = HybridRetriever(driver, *indexes, SentenceTransformerEmbeddings(), ["text"], neo4j_database="neo4j")
        for line in sys.stdin:
            answers = []
            for query, vector in json.loads(line):
                text = LUCENE_SYNTAX.sub(" ", query)
                started = time.perf_counter()
                records = retriever.get_search_results(text, vector, top_k=job["depth"]).records
                took = 1000 * (time.perf_counter() - started)
                answers.append({"nodes": [record["elementId"] for record in records], "ms": took})
            print(json.dumps(answers), flush=True)


if __name__ == "__main__":
    main()
