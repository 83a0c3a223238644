"""The questions that follow a ranking, answered from the draws of one fit."""
