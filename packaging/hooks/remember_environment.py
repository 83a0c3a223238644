"""A runtime hook, which runs before PyInstaller's own change these variables. The user's program gets them back."""

import json
import os

CHANGED = ("PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH", "MPLCONFIGDIR")
os.environ.setdefault("STOCHSENSE_ENVIRONMENT", json.dumps({name: os.environ.get(name) for name in CHANGED}))
