#!/bin/sh
# Takes the flags of the bash floppy's init.sh. A committed .floppy/run also finds the plugin by this file.
exec sh "$(dirname "$0")/run" init "$@"
