# Completion for grasshopper(1). Where it has nothing to offer, bash offers files.
_grasshopper() {
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _grasshopper grasshopper
