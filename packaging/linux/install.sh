#!/bin/sh
# Adds this copy of Stochsense to your menu and your commands, and opens .stochsense files with it.
# The application stays in this folder. `install.sh --remove` takes the entries away again.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/stochsense.desktop
type=$data/mime/packages/stochsense.xml
icon=$data/icons/hicolor/scalable/apps/stochsense.svg
link=$HOME/.local/bin/stochsense

case ${1:-} in
"")
    for file in "$entry" "$type" "$icon" "$link"; do mkdir -p "$(dirname "$file")"; done
    # A desktop entry escapes its command twice: as a quoted argument, then as a string.
    program=$(printf '%s' "$here/stochsense" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    { grep -v '^Exec=' "$here/stochsense.desktop"; printf 'Exec="%s" %%F\n' "$program"; } >"$entry"
    cat "$here/stochsense.xml" >"$type"
    cat "$here/stochsense.svg" >"$icon"
    if [ -L "$link" ] || [ ! -e "$link" ]; then ln -sfn "$here/stochsense" "$link"; fi
    echo "Stochsense is in your menu. If you move this folder, run install.sh again."
    ;;
--remove)
    rm -f "$entry" "$type" "$icon"
    if [ "$(readlink "$link")" = "$here/stochsense" ]; then rm "$link"; fi
    echo "Stochsense has left your menu. Delete this folder to finish; your projects are untouched."
    ;;
*)
    echo "usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime" || true; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications" || true; fi
