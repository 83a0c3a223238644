"""From the rows of files to one row per run."""
