"""Questions put to a finished fit, and checks that fit again. Both models are served by the same code."""
