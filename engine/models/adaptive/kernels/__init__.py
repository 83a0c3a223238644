"""The adaptive model's sampler, compiled. `sweep.run` is the way in."""
