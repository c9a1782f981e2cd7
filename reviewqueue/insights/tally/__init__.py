"""Daily totals per version, which the drift page reads in place of the jobs."""
