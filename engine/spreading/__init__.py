"""Work in other processes: on this computer, where Python's threads cannot fill many cores, or on a Dask cluster."""
