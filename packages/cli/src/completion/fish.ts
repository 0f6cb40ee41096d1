import type { Table } from "./table.ts";

const quote = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;

export function fish(table: Table): string {
  const cases = table.map(([key, candidates]) => {
    const pairs = candidates.map(({ word, description = "" }) => `${quote(word)} ${quote(description)}`);
    return `    case ${quote(key)}; ${pairs.length > 0 ? `printf '%s\\t%s\\n' ${pairs.join(" ")}` : "true"}`;
  });
  return `# Add to ~/.config/fish/config.fish: agentpack completion fish | source
function __agentpack_offer
  switch $argv[1]
${cases.join("\n")}
    case '*'; return 1
  end
end

function __agentpack_complete
  set -l before (commandline -opc)
  set -l current (commandline -ct)
  set -l joined (string match -r -- '^--[^=]+(?==)' "$current")
  set -l at ''
  set -l flag ''
  set -l position 0
  set -e before[1]
  for word in $before $joined
    if test "$word" = --; return 1
    else if test -n "$flag"; set flag ''
    else if string match -qr -- '^-.' $word
      if __agentpack_offer "$at:$word" >/dev/null; set flag "$at:$word"
      else if __agentpack_offer ":$word" >/dev/null; set flag ":$word"
      end
    else if test $position = 0; and __agentpack_offer "$at/$word:-" >/dev/null; set at "$at/$word"
    else; set position (math $position + 1)
    end
  end
  # The last string command fails when nothing is offered, which leaves fish to its file names.
  begin
    if test -n "$flag"; __agentpack_offer $flag
    else if string match -q -- '-*' "$current"; __agentpack_offer :-; test -n "$at"; and __agentpack_offer "$at:-"
    else; __agentpack_offer "$at:$position"; or __agentpack_offer "$at:rest"
    end
  end | string replace -r -- '^' (string join '' -- $joined= '')
end

complete -c agentpack -n '__agentpack_complete >/dev/null' -f -a '(__agentpack_complete)'`;
}
