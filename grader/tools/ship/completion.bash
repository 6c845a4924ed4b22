# shellcheck shell=bash
# Completion for clinic. Commands and options are read from its own --help, so they are never out of date.
_clinic() {
  local clinic=$1 word=$2 before=$3 command=${COMP_WORDS[1]} choices='' kit
  kit=$(dirname "$(realpath "$(command -v "$clinic")")")/../..
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$clinic" --help | awk '/^clinic / { print $2 }' | sort -u)"
  elif [[ $word == -* ]]; then
    choices="--help $("$clinic" "$command" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+' | sort -u)"
  elif [[ $before == --backend ]]; then
    choices='sim gpu'
  elif [[ $command == explain ]]; then
    choices=$("$clinic" explain)
  elif [[ $before == --lab || ($before != -* && $("$clinic" "$command" --help 2>/dev/null) == *"$before LAB"*) ]]; then
    choices=$(<"$kit/labs/course.txt")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _clinic clinic
