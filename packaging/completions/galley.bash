# Where galley has nothing to offer, file names are completed.
_galley() { mapfile -t COMPREPLY < <(galley __complete "${COMP_WORDS[@]:1:COMP_CWORD}"); }
complete -o default -F _galley galley
