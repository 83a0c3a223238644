"""Measures from posterior draws, by integrating each draw's conditional law over the inputs."""
