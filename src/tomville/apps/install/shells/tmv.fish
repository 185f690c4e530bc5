# Tab completion for Tomville. In ~/.config/fish/config.fish: tmv completion fish | source
function __tmv_complete
    set -l program (commandline -opc)[1]
    set program (string replace -r '^~/' "$HOME/" -- $program)
    $program __complete (commandline -pc | string collect) 2>/dev/null
    or __fish_complete_path (commandline -tc)
end
complete -c tmv -f -a '(__tmv_complete)'
complete -c tomville -f -a '(__tmv_complete)'
