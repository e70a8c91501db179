"""Documents to summaries, PMC scores and an index."""
