"""The Runs step: how the files were read, and which columns and runs are analysed."""
