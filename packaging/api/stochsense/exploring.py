"""Puts questions to a finished fit: predictions, responses, and checks that fit again."""

from engine.exploring.chance_map import chance_map
from engine.exploring.fitted import fitted
from engine.exploring.held_out import cross_validating
from engine.exploring.predictive import Predictor
from engine.exploring.prior_information import prior_information
from engine.exploring.response import response
from engine.exploring.robustness import varying_priors, varying_runs

__all__ = [
    "Predictor",
    "chance_map",
    "cross_validating",
    "fitted",
    "prior_information",
    "response",
    "varying_priors",
    "varying_runs",
]
