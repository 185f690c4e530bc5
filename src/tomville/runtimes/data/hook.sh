# Run by an agent CLI as: sh "$TOMVILLE_SEAT/hook" KIND MOMENT, with the payload on stdin.
# Tool calls are the common case, so they start Python only when there is work for it.
seat=${0%/*}
case $2 in
before-tool)
    payload=$(cat)
    printf '%.2000s' "$payload" >"$seat/tool"
    ;;
after-tool)
    [ -e "$seat/waiting" ] && exec "$seat/bin/tmv" hook "$1"
    cat >/dev/null
    ;;
wake) exec "$seat/bin/tmv" hook "$1" --wake ;;
*) exec "$seat/bin/tmv" hook "$1" ;;
esac
