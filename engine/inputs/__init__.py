"""Input distributions, declared or recognised, and designs drawn from them."""
