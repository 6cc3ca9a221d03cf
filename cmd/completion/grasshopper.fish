# Completion for grasshopper(1). Where it has nothing to offer, files are.
function __grasshopper_candidates
    set -l words (commandline -opc)
    set -l token (commandline -ct)
    $words[1] complete -- $words[2..] "$token" 2>/dev/null | string match -r '.+'
    or __fish_complete_path "$token"
end
complete -c grasshopper -f -a '(__grasshopper_candidates)'
