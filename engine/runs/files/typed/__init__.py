"""Files of typed values. Their readers load data only: nothing in a file is run, and no other file is opened."""
