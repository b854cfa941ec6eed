"""Self-study: checking answers, diagnosing mistakes, hints and practice."""
