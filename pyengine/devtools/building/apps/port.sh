#!/bin/bash
XDG_DATA_HOME=${XDG_DATA_HOME:-$HOME/.local/share}
for controlfolder in /opt/system/Tools/PortMaster /opt/tools/PortMaster "$XDG_DATA_HOME/PortMaster" /roms/ports/PortMaster; do
  [ -d "$controlfolder" ] && break
done
source "$controlfolder/control.txt"
[ -f "$controlfolder/mod_$CFW_NAME.txt" ] && source "$controlfolder/mod_$CFW_NAME.txt"
get_controls

GAMEDIR="/$directory/ports/@PORT@"
[ -d "$GAMEDIR" ] || GAMEDIR="$(cd "$(dirname "$0")" && pwd)/@PORT@"
cd "$GAMEDIR" || exit
exec > >(tee log.txt) 2>&1

# A card may keep no run bits. If it will not take one either, the system's loader starts the game.
game=("$GAMEDIR/runtime/bin/@PROCESS@")
$ESUDO chmod +x "${game[0]}"
[ -x "${game[0]}" ] || game=(/lib/ld-linux-aarch64.so.1 "${game[0]}")

$GPTOKEYB "@PROCESS@" -c "$GAMEDIR/keys.gptk" &
pm_platform_helper "${game[-1]}"
@NOTICE@(
  unset "${!PYTHON@}"
  export SDL_GAMECONTROLLERCONFIG="$sdl_controllerconfig" XDG_DATA_HOME="$GAMEDIR/saves"
  PYENGINE_WINDOW=sdl PYTHONHASHSEED=0 "${game[@]}" -sPB -Xutf8 -Xfaulthandler -m @COMMAND@ "$@"
)
status=$?
pm_finish
exit $status
