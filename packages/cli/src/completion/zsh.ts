import { type Candidate, type Dialect, quote, type Table } from "./table.ts";

const line = ({ word, description }: Candidate): string => (description ? `${word}:${description}` : word);

function script(table: Table): string {
  const cases = table.map(
    ([key, candidates, ids]) =>
      `    ${quote(key)}) offered+=(${candidates.map(line).map(quote).join(" ")})${ids ? ` ids=${ids}` : ""} ;;`,
  );
  return `#compdef agentpack
# Add to ~/.zshrc, after compinit: source <(agentpack completion zsh)
_agentpack_offer() {
  case $1 in
${cases.join("\n")}
    *) return 1 ;;
  esac
}

_agentpack() {
  local at='' flag='' position=0 ids='' word
  local -a offered before scope
  before=("\${(@)words[2,CURRENT-1]}")
  if [[ $PREFIX == --*=* ]]; then
    before+=("\${PREFIX%%=*}")
    compset -P 1 '*='
  fi
  for word in "\${before[@]}"; do
    if [[ $word == -- ]]; then _files; return
    elif [[ -n $flag ]]; then
      [[ $flag == (:--root|:--task) ]] && scope+=("\${flag#:}=\${\${(Q)word}/#\\~/$HOME}")
      flag=''
    elif [[ $word == (--root|--task)=* ]]; then scope+=("\${(Q)word}")
    elif [[ $word == -?* ]]; then
      if _agentpack_offer "\${at}:$word"; then flag=\${at}:$word
      elif _agentpack_offer ":$word"; then flag=:$word
      fi
    elif [[ $position == 0 ]] && _agentpack_offer "$at/\${word}:-"; then at=$at/$word
    else position=$((position + 1))
    fi
  done
  offered=() ids=''
  if [[ -n $flag ]]; then _agentpack_offer "$flag"
  elif [[ $PREFIX == -* ]]; then _agentpack_offer :-; [[ -n $at ]] && _agentpack_offer "\${at}:-"
  else _agentpack_offer "\${at}:$position" || _agentpack_offer "\${at}:rest"
  fi
  [[ -n $ids ]] && offered+=(\${(f)"$(agentpack completion zsh --ids $ids $scope 2>/dev/null)"})
  _describe agentpack offered || _files
}

# As a file in fpath, this is the function's first call.
if [[ $funcstack[1] == _agentpack ]]; then _agentpack; else compdef _agentpack agentpack; fi`;
}

export const zsh: Dialect = { script, line };
