# Run by an agent CLI as: sh hook KIND MOMENT [by-hand], with the payload on stdin.
# Tool calls are the common case, so they start Python only when there is work for it.
seat=${0%/*}
tmv=$seat/bin/tmv
# It ends in exec, so reading it saves starting another shell.
run_tmv() { . "$tmv"; }
if [ "$3" = by-hand ]; then
    # A launched agent has hooks of its own, and a script's `claude -p` is nobody's teammate.
    case $TOMVILLE_SEAT:$CLAUDE_CODE_ENTRYPOINT in ?*:* | :sdk-*) exec cat >/dev/null ;; esac
    # This copy serves every Claude that was started by hand. Each has a link to its seat.
    seat=$seat/seats/${CLAUDE_PID:-unknown}
fi
case $2 in
before-tool)
    payload=$(cat)
    printf '%.2000s' "$payload" >"$seat/tool"
    case $payload in
    # Codex's questions pass through no other hook.
    *'"tool_name":"request_user_input"'*) ;;
    # Only in the command, since the path of a herdr worktree is in every payload.
    *'"command"'*herdr*prompt* | *'"command"'*HERDR_BIN_PATH*prompt*) ;;
    *) exit 0 ;;
    esac
    printf %s "$payload" | run_tmv hook "$1"
    ;;
after-tool)
    [ -e "$seat/waiting" ] && run_tmv hook "$1"
    cat >/dev/null
    ;;
wake) run_tmv hook "$1" --wake ;;
*) run_tmv hook "$1" ;;
esac
