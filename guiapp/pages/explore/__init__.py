"""The Explore step: in what way each input moves the output."""
