#compdef tmv tomville
# Tab completion for Tomville. In ~/.zshrc, after compinit: eval "$(tmv completion zsh)"
_tmv() {
    local found line name program=${(Q)words[1]}
    local -a whole halves
    if ! found=$("${program/#\~\//$HOME/}" __complete "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null); then
        compset -P '--*='
        _files
        return
    fi
    for line in ${(f)found}; do
        name=${${line%%$'\t'*}//:/\\:}
        line=${${line#*$'\t'}//\\/\\\\}
        if [[ $name == *= ]]; then halves+=("$name"); else whole+=("$name${line:+:$line}"); fi
    done
    _describe tmv whole -- halves -S ''
}
if [[ $funcstack[1] == _tmv ]]; then _tmv "$@"; else compdef _tmv tmv tomville; fi
