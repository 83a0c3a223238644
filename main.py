"""Stochsense's entry point."""

import gc
import sys

from guiapp import cli


def main() -> int:
    """Scanning the libraries' many objects for garbage, at start-up and at exit, would cost a sixth of a short run."""
    gc.set_threshold(200_000)
    status = cli.main()
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(main())
