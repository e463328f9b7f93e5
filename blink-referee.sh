#!/bin/sh
# Starts the referee on Linux, from a double click or a terminal. The macOS launcher runs this too.
cd "$(dirname "$0")" || exit 1

# A file manager may give no terminal, and the first start has a minute of installing to show.
if [ ! -t 2 ] && [ $# -eq 0 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    for terminal in "x-terminal-emulator -e" "gnome-terminal --" "ptyxis --" "konsole -e" "xfce4-terminal -x" "xterm -e"; do
        command -v "${terminal%% *}" >/dev/null && exec $terminal "$PWD/blink-referee.sh"
    done
fi

wait_to_be_read() {
    if [ -t 0 ]; then
        printf '\nPress Enter to close this window. '
        read -r _
    fi
    exit "$1"
}

# Any Python 3 will do here: run.py looks for a version that it supports, and says so if there is none.
for python in python3.14 python3.13 python3.12 python3.11 python3 python; do
    if "$python" -c 'import sys; sys.exit(sys.version_info[0] < 3)' 2>/dev/null; then
        "$python" run.py "$@" || wait_to_be_read $?
        exit 0
    fi
done

{
    echo "The referee needs Python, which is free, and this computer does not have it."
    echo "  On a Mac:  run the installer at the foot of https://www.python.org/downloads/release/python-3139/"
    echo "  On Linux:  install the packages python3 and python3-venv with your software manager."
    echo "Then start the referee again."
} >&2
wait_to_be_read 1
