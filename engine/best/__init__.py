"""The default recommender: candidates from cheap signals, a learned ranker, and a list that covers the needs."""
