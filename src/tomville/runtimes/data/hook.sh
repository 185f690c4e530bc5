# Run by an agent CLI as: sh "$TOMVILLE_SEAT/hook" KIND MOMENT, with the payload on stdin.
# Tool calls are the common case, so they start Python only when there is work for it.
seat=${0%/*}
case $2 in
before-tool)
    payload=$(cat)
    printf '%.2000s' "$payload" >"$seat/tool"
    # Codex's questions pass through no other hook.
    case $payload in *'"tool_name":"request_user_input"'*) printf %s "$payload" | "$seat/bin/tmv" hook "$1" ;; esac
    ;;
after-tool)
    [ -e "$seat/waiting" ] && exec "$seat/bin/tmv" hook "$1"
    cat >/dev/null
    ;;
wake) exec "$seat/bin/tmv" hook "$1" --wake ;;
*) exec "$seat/bin/tmv" hook "$1" ;;
esac
