"""In place of PyInstaller's own hook: only the Qt plugins of a desktop, so that the others' libraries stay out too."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

FOLDERS = {"iconengines", "platforminputcontexts", "styles", "wayland-decoration-client"}
PLUGINS = {"qxcb", "qwayland", "xdg-shell", "qxdgdesktopportal", "qwindows", "qcocoa", "qoffscreen", "qsvg"}


def is_wanted(plugin: Path) -> bool:
    if "virtualkeyboard" in plugin.name:  # it would bring in all of Qt Quick
        return False
    return "plugins" not in plugin.parts or plugin.parent.name in FOLDERS or plugin.stem.removeprefix("lib") in PLUGINS


hiddenimports, offered, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in offered if is_wanted(Path(folder, Path(source).name))]
