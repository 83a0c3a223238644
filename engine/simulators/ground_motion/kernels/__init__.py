"""The compiled loops of the ground-motion simulator."""
