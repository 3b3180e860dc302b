"""Self-contained HTML pages. They show the pipelines' records and compute none of the method."""
