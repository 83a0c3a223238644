"""Stochsense's entry point."""

import sys

from guiapp.cli import main

if __name__ == "__main__":
    sys.exit(main())
