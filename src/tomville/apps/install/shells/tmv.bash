# Tab completion for Tomville. In ~/.bashrc: eval "$(tmv completion bash)"
_tmv() {
    local line=${COMP_LINE:0:COMP_POINT} found name
    COMPREPLY=()
    if ! found=$("${1/#\~\//$HOME/}" __complete "$line" 2>/dev/null); then
        # The bash 3 of macOS lacks this, and completes no file there.
        compopt -o default 2>/dev/null
        return 0
    fi
    # Bash also ends a word at : and =, and replaces only what follows.
    local word=${line##* }
    local stays=${word%"$2"}
    while IFS=$'\t' read -r name _; do
        [[ $name ]] && COMPREPLY+=("${name#"$stays"}")
    done <<<"$found"
    [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]] && compopt -o nospace 2>/dev/null
    return 0
}
complete -F _tmv tmv tomville
