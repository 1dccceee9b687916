#!/bin/sh
# Adds the bundle, where it stands, to this user's applications menu, and opens .dwb files with it.
set -eu
inside=$(cd "$(dirname "$0")" && pwd)
program=$(dirname "$inside")/workbench
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$share/applications/decision-workbench.desktop

install -Dm644 "$inside/workbench/resources/icon.svg" "$share/icons/hicolor/scalable/apps/decision-workbench.svg"
install -Dm644 "$inside/decision-workbench.xml" "$share/mime/packages/decision-workbench.xml"
mkdir -p "$share/applications"
{ grep -v '^Exec=' "$inside/decision-workbench.desktop"; printf 'Exec="%s" %%F\n' "$program"; } >"$entry"
update-mime-database "$share/mime"
update-desktop-database "$share/applications"
echo "Compiling for this computer's processor. It takes a few minutes, once."
"$program" compile
