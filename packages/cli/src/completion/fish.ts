import type { Dialect, Table } from "./table.ts";

const quote = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;

function script(table: Table): string {
  const cases = table.map(([key, candidates, ids]) => {
    const pairs = candidates.map(({ word, description = "" }) => `${quote(word)} ${quote(description)}`);
    const fixed = pairs.length > 0 ? `printf '%s\\t%s\\n' ${pairs.join(" ")}` : "true";
    return `    case ${quote(key)}; ${fixed}${ids ? `; __agentpack_ids ${ids} $argv[2..]` : ""}`;
  });
  return `# Add to ~/.config/fish/config.fish: agentpack completion fish | source
function __agentpack_ids --argument-names ids wanted
  test -n "$wanted"; and agentpack completion fish --ids $ids $argv[3..] 2>/dev/null
  true
end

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
  set -l scope
  set -e before[1]
  for word in $before $joined
    if test "$word" = --; return 1
    else if test -n "$flag"
      contains -- $flag :--root :--task; and set -a scope (string sub -s 2 -- $flag)=(string replace -r '^~' $HOME -- $word)
      set flag ''
    else if string match -qr -- '^--(root|task)=' $word; set -a scope $word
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
    if test -n "$flag"; __agentpack_offer $flag wanted $scope
    else if string match -q -- '-*' "$current"; __agentpack_offer :-; test -n "$at"; and __agentpack_offer "$at:-"
    else; __agentpack_offer "$at:$position" wanted $scope; or __agentpack_offer "$at:rest"
    end
  end | string replace -r -- '^' (string join '' -- $joined= '')
end

complete -c agentpack -n '__agentpack_complete >/dev/null' -f -a '(__agentpack_complete)'`;
}

export const fish: Dialect = { script, line: ({ word, description = "" }) => `${word}\t${description}` };
