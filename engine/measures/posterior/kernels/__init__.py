"""The compiled part of the integration."""
