// What task runners and shells print around the tools' own output.

/** How a task runner or the shell says that something failed. */
export const FAILED: RegExp[] = [
  /^npm (?:error|ERR!)(?: |$)/,
  /^\s*\[?(?:ELIFECYCLE|ERR_PNPM_\w+)\b|^Exit status [1-9]\d*$/,
  /^error Command failed with /,
  /^error: script ".+" (?:exited with code|was terminated)|^Exited with code [1-9]\d*$/,
  /^(?:g|mingw32-)?make(?:\[\d+\])?: (?:\*\*\* |Target .+ not remade)/,
  /^ninja: build stopped/,
  /^error: [Rr]ecipe .+ failed/,
  /^task: Failed to run task /,
  /^(?:\[\S+\]|mise) ERROR task failed/,
  /^ *ERROR +run failed/,
  /^[ >]*NX +(?:Running|Ran) targets? .*failed/,
  /^rake aborted!/,
  /^(?:\[INFO\] BUILD FAILURE|BUILD FAILED in |\[ERROR\] (?:\[Help \d+\] | +mvn <args> ))/,
  /^(?:\S*\/)?(?:ba|da|z)?sh: .*(?:not found|Killed|Segmentation fault)/,
  /^(?:Killed|Terminated|Segmentation fault|Aborted)(?: \(core dumped\))?$/,
];

/** Each runner's own word that everything passed. Yarn 2 has none. */
export const CLOSINGS: Record<string, RegExp> = {
  turbo: /^ *Tasks: +(\d+) successful, \1 total/,
  nx: /^[ >]*NX +Successfully ran targets? /,
  yarn: /^(?:✨ +)?Done in \d+\.\d\ds\.$/,
  mvn: /^\[INFO\] BUILD SUCCESS$/,
  gradle: /^BUILD SUCCESSFUL in \d/,
  cargo: /^ *Finished `?[\w-]+`? .*target\(s\) in /,
};

/** The script, task or program that was asked for does not exist. The group is its name. */
export const MISSING: RegExp[] = [
  /Missing script: "?([^\s"]+)/i,
  /(?:Command|Script not found|find a script named|^task: Task) "([^"]+)"(?: not found| does not exist|\.?$)/,
  /None of the selected packages has a "([^"]+)" script/,
  /No rule to make target ['`]([^']+)'\.(?: +Stop\.)?$/,
  /(?:ustfile does not contain recipe|Could not find task|Don't know how to build task) ['`]([^'`]+)/,
  /^mise ERROR no task (\S+) found/,
  /Task '([^']+)' not found in /,
  /python[\d.]*(?:\.exe)?: No module named (\S+)$/,
];

/** A package manager's echo of the script, its warnings, and a client's word for no output. */
export const CHATTER =
  /^(?:[>$] \S|npm (?:warn|WARN|notice)\b|yarn run v|\(\w+ completed with no output\)$|\(no output\)$)/;

/** A client, or Agentpack itself, left out a part of the output. */
export const SHORTENED = /^.{0,80}(?:\btruncated\b|\boutput (?:cut|too large)\b|<persisted-output>|\blines omitted\b)/i;

const NONE = /\b(?:0|no) (?:errors?|fail\w*)|\b(?:errors?|fail\w*)[:=]? +0\b/gi;
const TROUBLE =
  /\b(?:\w*errors?|err|fail\w*|fatal|panic\w*|\w*exception|can(?:not|'t)|could(?: not|n't)|unable|denied|invalid|unknown|unrecognized|usage|not (?:found|recognized|installed|exist|trusted)|no such|killed|terminated|abort\w*)\b|--help|^Report bugs to|^Node\.js v/i;

/** Any wording of trouble. It proves no failure, but silence and missing marks count only where there is none. */
export const soundsWrong = (line: string): boolean => TROUBLE.test(line.replace(NONE, ""));
