"""Running a design through the user's own program or function.

driver → executor (threads, or a Dask cluster) → supervisor → worker process → program or function.
The worker process enforces the time-out and writes the journal, so a run under way survives the driver's death.
It starts quickly because what it imports needs neither NumPy nor pydantic.
"""
