"""The Start step: open runs, a project or an example."""
