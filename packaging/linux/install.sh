#!/bin/sh
# Puts the bundle, where it lies, into this user's menu and on the path. With --remove, takes it out again.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
command=$HOME/.local/bin/marchland
entry=$data/applications/marchland.desktop
icon=$data/icons/hicolor/scalable/apps/marchland.svg

if [ -e "$command" ] && [ ! -L "$command" ]; then
  echo "$command is another installation of Marchland: remove that first." >&2
  exit 2
fi
if [ "${1-}" = --remove ]; then
  rm -f "$command" "$entry" "$icon"
  exit
fi
mkdir -p "$(dirname "$command")" "$(dirname "$entry")" "$(dirname "$icon")"
ln -sf "$here/marchland" "$command"
cp "$here/marchland.svg" "$icon"
{ grep -v '^Exec=' "$here/marchland.desktop"; printf 'Exec="%s" open %%f\n' "$command"; } >"$entry"
echo "Marchland is in your menu, and at $command."
