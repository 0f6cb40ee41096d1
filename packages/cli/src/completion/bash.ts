import { type Dialect, quote, type Table } from "./table.ts";

/** It keeps to what bash 3.2 has, which macOS ships. */
function script(table: Table): string {
  const cases = table.map(
    ([key, candidates, ids]) =>
      `    ${quote(key)}) offered+=${quote(candidates.map(({ word }) => ` ${word}`).join(""))}${ids ? ` ids=${ids}` : ""} ;;`,
  );
  return `# Add to ~/.bashrc: eval "$(agentpack completion bash)"
_agentpack_offer() {
  case $1 in
${cases.join("\n")}
    *) return 1 ;;
  esac
}

# Without eval, which would run what is typed.
_agentpack_unquote() {
  local word
  word=$(xargs printf %s <<<"$1" 2>/dev/null)
  word=\${word/#\\$HOME/$HOME}
  printf %s "\${word/#\\~/$HOME}"
}

_agentpack() {
  local at='' flag='' position=0 offered='' ids='' word current=\${COMP_WORDS[COMP_CWORD]}
  local -a scope=()
  COMPREPLY=()
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    # Bash makes three words of --flag=value.
    if [[ $word == = ]]; then continue
    elif [[ $word == -- ]]; then return
    elif [[ $flag ]]; then
      [[ $flag == :--root || $flag == :--task ]] && scope+=("\${flag#:}=$(_agentpack_unquote "$word")")
      flag=''
    elif [[ $word == -?* ]]; then
      if _agentpack_offer "$at:$word"; then flag=$at:$word
      elif _agentpack_offer ":$word"; then flag=:$word
      fi
    elif [[ $position == 0 ]] && _agentpack_offer "$at/$word:-"; then at=$at/$word
    else position=$((position + 1))
    fi
  done
  offered='' ids=''
  if [[ $flag ]]; then _agentpack_offer "$flag"
  elif [[ $current == -* ]]; then _agentpack_offer :-; [[ $at ]] && _agentpack_offer "$at:-"
  else _agentpack_offer "$at:$position" || _agentpack_offer "$at:rest"
  fi
  [[ $ids ]] && offered+=" $(agentpack completion bash --ids "$ids" \${scope[@]+"\${scope[@]}"} 2>/dev/null)"
  local IFS=$' \\n'
  COMPREPLY=($(compgen -W "$offered" -- "\${current#=}"))
}

complete -o default -F _agentpack agentpack`;
}

export const bash: Dialect = { script, line: ({ word }) => word };
