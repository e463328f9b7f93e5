#!/bin/sh
# Double-click to start the referee on macOS.
exec /bin/sh "$(dirname "$0")/blink-referee.sh" "$@"
