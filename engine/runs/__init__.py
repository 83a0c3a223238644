"""Reading tables of runs and deciding what they mean."""
