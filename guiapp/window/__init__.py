"""The frame that the pages sit in: application, document, worker, theme and shared widgets."""
