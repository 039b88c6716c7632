# shellcheck shell=bash
# Completion for bash. Subcommands, options and their values come from `shadow-os --help`.

_shadow_os_offer() {
    local candidate
    for candidate; do
        [[ $candidate != "$current"* ]] || COMPREPLY+=("$candidate")
    done
}

# _shadow_os_value OPTION PLACEHOLDER DESCRIPTION. With no offer, bash completes file names.
_shadow_os_value() {
    local choices=()
    case $1 in
    -w | --workspace)
        mapfile -t choices < <("$program" list --json 2>/dev/null |
            grep -o '"name": *"[^"]*"' | cut -d '"' -f 4)
        ;;
    --net) IFS=', ' read -ra choices <<<"${3/ or / }" ;;
    --fail-on) choices=(notable suspicious dangerous) ;;
    --keep-env) mapfile -t choices < <(compgen -e) ;;
    *) [[ $2 != *'|'* ]] || IFS='|' read -ra choices <<<"$2" ;;
    esac
    _shadow_os_offer "${choices[@]}"
}

_shadow_os() {
    local program=${1/#\~/$HOME} current=$2 help line name word i
    local subcommand='' pending='' options_ended='' subcommands=() offers=()
    local option_row='^ +(-[[:alpha:]])?,? (--[a-z-]+) ([^ ]*) +(.*)'
    local -A placeholder=() description=()
    COMPREPLY=()

    help=$("$program" --help 2>/dev/null) || return 0
    while IFS= read -r line; do
        if [[ $line =~ $option_row ]]; then
            for name in "${BASH_REMATCH[@]:1:2}"; do
                [[ -z $name ]] ||
                    placeholder[$name]=${BASH_REMATCH[3]} description[$name]=${BASH_REMATCH[4]}
            done
        elif [[ $line =~ ^\ \ ([a-z][a-z-]+)\  ]]; then
            subcommands+=("${BASH_REMATCH[1]}")
        fi
    done <<<"$help"

    for ((i = 1; i < COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        # bash splits --net=MODE and HOST:PORT into three words each.
        if [[ $word == [=:] ]]; then
            pending=${COMP_WORDS[i - 1]}
        elif [[ -n $pending ]]; then
            pending=
        elif [[ $word == -- ]]; then
            options_ended=1
        elif [[ -z $options_ended && $word == -* ]]; then
            [[ -z ${placeholder[$word]:-} ]] || pending=$word
        elif [[ -z $subcommand$options_ended && " ${subcommands[*]} " == *" $word "* ]]; then
            subcommand=$word
            help=$("$program" "$subcommand" --help 2>/dev/null)
        elif [[ $help == *CMD...* ]]; then
            # The rest is CMD's, and bash-completion knows how to complete that.
            ! declare -F _command_offset >/dev/null || _command_offset "$i"
            return 0
        fi
    done

    if [[ -n $pending ]]; then
        _shadow_os_value "$pending" "${placeholder[$pending]:-}" "${description[$pending]:-}"
    elif [[ -z $options_ended && $current == -* ]]; then
        while IFS= read -r line; do
            [[ ! $line =~ $option_row ]] || _shadow_os_offer "${BASH_REMATCH[2]}"
        done <<<"$help"
    elif [[ $help == *CMD...* && $current != */* ]]; then
        [[ -n $subcommand$options_ended ]] || _shadow_os_offer "${subcommands[@]}"
        [[ -z $current ]] || mapfile -t offers < <(compgen -c -- "$current")
        [[ $subcommand != test && $subcommand != scan ]] ||
            mapfile -t -O "${#offers[@]}" offers < <(compgen -f -- "$current")
        _shadow_os_offer "${offers[@]}"
    fi
}

complete -o default -F _shadow_os shadow-os
