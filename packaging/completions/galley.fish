function __galley_offers
    set -l word (commandline -ct)
    galley __complete (commandline -opc)[2..] "$word"
end
complete -c galley -n '__galley_offers | string length -q' -f -a '(__galley_offers)'
