#!/bin/bash
# A small application with its own start, stop and health commands. It notes the hash of each file that it
# loads. A companion file can make it crash at once, or after it has answered its first health check.
cd "$JETFLEET_ROOT/application" || exit
is_running() { ! flock --shared --nonblock alive true; }
tell() { echo "$1" 1<> messages; }
end_with() { while is_running; do tell "$1"; sleep 0.01; done; }

case $1 in
    run)
        exec 8<> messages 9>> alive
        flock --wait 1 9 || exit
        files=(~/jetfleet/engines/*)
        sha256sum "${files[@]}" > loaded
        grep -sh '^bad: ' ~/jetfleet/engines/*.labels > flaw
        if [[ $(< flaw) == *crash* ]]; then
            echo "[TRT] [E] 1: Error Code 1: Cuda Runtime (out of memory)" >&2
            exit 1
        fi
        exec >&2
        read -r -u 8
        ;;
    start | boot)
        [[ $1 == boot || ! -e ../broken ]] || exit
        # The application closes its output when it has loaded its files.
        read -r < <(exec setsid "$0" run) || true
        ;;
    stop) end_with quit ;;
    health)
        is_running || exit
        [[ $(< flaw) != *loop* ]] || end_with crash
        ;;
esac
