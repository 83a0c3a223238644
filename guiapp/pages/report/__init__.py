"""The Report step: preview and export."""
