import type { Node } from '../../syntax/ruby/tree.js';

// What the form of a condition says where its value cannot be told.

type Arms = readonly (readonly Node[])[];

const STOPS = /^(raise|abort|exit|fail)$/;
const FILE_IS_THERE = /^(! *|not +)?File\.(exists?|file)\?[^&|]*$/;
const ON_WINDOWS = /^[\w:.]*windows\?$/i;
const READS_SETTINGS = /\b(YAML|JSON|ENV|Dotenv|readlines|foreach|each_line|load|require|eval)\b/;

function stepsOf(node: Node): readonly Node[] {
  return node.kind === 'if' ? node.arms.flat().flatMap(stepsOf) : [node];
}

function onlyComputes(node: Node): boolean {
  if (node.kind === 'assignment') return !node.target.source.value.includes('.');
  if (node.kind === 'call' && node.name === 'return') return true;
  return node.kind !== 'call' || (!node.block && (node.receiver !== undefined || node.args.length === 0));
}

/**
 * The way that a user who sets nothing takes: past an arm that stops Vagrant, or that only takes values from the
 * environment or from a file of their own. An arm that sets up machines is left out only for showing.
 */
export function truthByDefault(
  test: Node,
  arms: Arms,
  withoutEnvironment: () => boolean | undefined,
  takesDefaults: boolean,
): boolean | undefined {
  const stopping = arms.findIndex((arm) =>
    arm.some((node) => node.kind === 'call' && !node.receiver && STOPS.test(node.name)),
  );
  if (stopping !== -1) return stopping === 1;
  const byDefault = withoutEnvironment();
  if (takesDefaults && (byDefault !== undefined || ON_WINDOWS.test(test.source.value))) return byDefault ?? false;
  const ofFile = byDefault === undefined ? FILE_IS_THERE.exec(test.source.value) : null;
  const truth = ofFile ? ofFile[1] !== undefined : byDefault;
  const skipped = (arms[truth ? 1 : 0] ?? []).flatMap(stepsOf);
  const has = (words: RegExp): boolean => skipped.some(({ source }) => words.test(source.value));
  const takesValues = ofFile ? has(/\b(YAML|JSON)\b/) : has(READS_SETTINGS) || skipped.every(onlyComputes);
  const taken = (arms[truth ? 0 : 1] ?? []).flatMap(stepsOf);
  const isPlain =
    skipped.length > 0
      ? !has(/\.vm\./)
      : taken.every(
          (node) => onlyComputes(node) && (node.kind === 'assignment' || /^return\b/.test(node.source.value)),
        );
  return takesValues && isPlain ? truth : undefined;
}
