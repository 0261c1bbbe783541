import type { Command } from '../../artifacts/command.js';
import { isOfVagrant, type Machine } from '../../artifacts/placement.js';
import type { Reading } from '../../engine/reading.js';
import { layouts } from '../../installers/layouts.js';
import { baseName, isShellName } from '../../text/paths.js';

/** Past this, a second reading costs too much, and what it follows is mostly tests. */
const MAX_COMMANDS_REREAD = 10_000;
const PROMPTS =
  /\bread .{0,200} -i |\bread -.{0,200}? (\w+)\n.{0,80}(\$\{\1:[-=]|-z "?\$\{?\1\b)|\bwhile (IFS=\S* )?read\b|=\(\$\w+ \$/;
const HAS_CHOICE =
  /(?:\w=|:-)["']?(?:flannel|calico|cilium|weave|containerd|cri-?o)["'}]*[ \t]*(?:#|$)|(?:\b|_)HA(?:_\w+)?:-/im;
/** A variable without a default, or a test of the host's system. */
const ASKS_USER = /\bENV\[["']\w+["']\](?! *(\|\||=[^=]))|windows\?/;

function dependsOnUser(machine: Machine): boolean {
  return isOfVagrant(machine) && (machine.repeated === true || ASKS_USER.test(machine.at.file.content));
}

/** A script that sets a node up leaves its user a choice, reads a list, or has a caller or a library that was not found by its path. */
export function hasOpenScript(model: Reading): boolean {
  const { commands, machines } = model.artifacts;
  if (commands.length > MAX_COMMANDS_REREAD) return false;
  if (machines.some(dependsOnUser) && model.of(layouts).length > 0) return true;
  const scripts = new Set(
    model
      .of(layouts)
      .flatMap(({ cluster, additions }) => [cluster, ...additions].flatMap(({ parts }) => parts))
      .flatMap(({ at, placement }) => [at.file, placement.flow.entry])
      .filter(({ path }) => isShellName(path)),
  );
  const names = new Set([...scripts].map(({ path }) => baseName(path)));
  const isUnfollowed = ({ argv: [program, operand], at, remote }: Command): boolean =>
    program?.value === 'source'
      ? scripts.has(at.file) && model.repository.named(baseName(operand?.value ?? '')).length > 0
      : names.has(baseName(program?.value ?? '')) && (!remote || remote.url.value.includes('githubusercontent'));
  return (
    scripts.size > 0 &&
    ([...scripts].some(({ content }) => PROMPTS.test(content) || HAS_CHOICE.test(content)) ||
      commands.some(isUnfollowed))
  );
}
