#compdef shadow-os
# Completion for zsh. Subcommands, options and their values come from `shadow-os --help`.

local program=${~words[1]} help line name action subcommand word
local -a subcommands specs match mbegin mend
local option_row='^ +(-[[:alpha:]])?,? (--[a-z-]+) ([^ ]*) +(.*)'
local MATCH MBEGIN MEND

help=$($program --help 2>/dev/null) || return 1
for line in ${(f)help}; do
    [[ $line =~ '^  ([a-z][a-z-]+) +(.*)' ]] && subcommands+=("$match[1]:$match[2]")
done
for word in ${words[2,CURRENT-1]}; do
    [[ $word == -- ]] && break
    if (( ${subcommands[(I)${(b)word}:*]} )); then
        subcommand=$word
        help=$($program $subcommand --help 2>/dev/null)
        break
    fi
done

for line in ${(f)help}; do
    [[ $line =~ $option_row ]] || continue
    case $match[2]:$match[3] in
    *:) action= ;;
    --net:*) action=":mode:(${${match[4]//,/}/ or / })" ;;
    --fail-on:*) action=':verdict:(notable suspicious dangerous)' ;;
    --keep-env:*) action=':variable:_parameters -g "*export*"' ;;
    --workspace:*)
        action=":workspace:($($program list --json 2>/dev/null |
            grep -o '"name": *"[^"]*"' | cut -d '"' -f 4 | tr '\n' ' '))"
        ;;
    *:(FILE|PATH)) action=':file:_files' ;;
    *\|*) action=":value:(${match[3]//\|/ })" ;;
    *) action=':value: ' ;;
    esac
    for name in $match[1] $match[2]; do
        specs+=("*${name}[${match[4]//:/\\:}]$action")
    done
done

if [[ -z $subcommand ]]; then
    specs+=('*:: :{ (( CURRENT == 1 )) && _describe subcommand subcommands; _normal }')
elif [[ $help == *CMD...* ]]; then
    specs+=(':subcommand: ' '*:: :{ shift words; (( CURRENT-- )); _normal }')
else
    specs+=('*:file:_files')
fi
_arguments -S $specs
