import { namesOf } from '../../artifacts/file.js';
import type { Mistake } from '../../artifacts/slip.js';
import type { Model } from '../../link/model.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { nodeServices, type NodeService } from './services.js';

/** Packages and installers bring these with a command of their own, and none is of the type `oneshot`. */
const PACKAGED = /^(k3s(-agent)?|kubelet|containerd|crio|cri-docker|docker|haproxy|keepalived)\.service$/;
/** kubeadm's own drop-in clears whatever comes before it. */
const KUBEADM_DROP_IN = '10-kubeadm.conf';
const SERVICE_KEYS = ['ExecStart', 'ExecStartPre', 'ExecStartPost', 'Environment', 'EnvironmentFile'];
const LOG_FLAG = /^--?(v|vmodule|(also)?logtostderr|log-level|debug)([= ][\w=,]+)?[\s\\]*$/;

function secondCommandOf({ name, units, hasUnit }: NodeService): Mistake | undefined {
  if (units.some(({ unit }) => unit.open)) return undefined;
  const settings = units.flatMap(({ unit }) => unit.settings).filter(({ section }) => section === 'Service');
  const type = settings.findLast(({ key }) => key === 'Type')?.value;
  if (type && (type.hasHoles || type.value === 'oneshot')) return undefined;
  const commands = settings.filter(({ key }) => key === 'ExecStart');
  const cleared = commands.findLastIndex(({ value }) => /^\uE000?$/.test(value.value));
  const [first, second] = commands.slice(cleared + 1);
  if (first && second && (hasUnit || PACKAGED.test(name))) {
    const message = `this is a second \`ExecStart=\` of \`${name}\`, so systemd refuses the unit`;
    return { at: second.line.at, message, related: { at: first.line.at, message: 'the first' } };
  }
  const isClearedLater =
    name === 'kubelet.service' && units.every(({ file }) => (namesOf(file)[0] ?? '') < KUBEADM_DROP_IN);
  if (!first || hasUnit || cleared !== -1 || !PACKAGED.test(name) || isClearedLater) return undefined;
  return {
    at: first.line.at,
    message: `this adds a second \`ExecStart=\` to the one that \`${name}\` comes with, so systemd refuses the unit`,
  };
}

export function secondCommands(model: Model): Mistake[] {
  return model.of(nodeServices).flatMap((service) => secondCommandOf(service) ?? []);
}

function ignoredIn({ text, unit }: NodeService['units'][number]): Mistake[] {
  const guess = /\{%|%\{|<%/.test(text.at.file.content) ? 'the template may render otherwise' : undefined;
  const spaced = text
    .matchAll(/^(?![ \t]*[#;]).*?(?<!\\)(\\[ \t]+)\n[ \t]*[^\s#;[]/m)
    .flatMap(({ groups }) => groups[1] ?? [])
    .map(({ at }) => ({
      at,
      message: 'a space after this backslash ends the setting, so the lines below are not a part of it',
    }));
  const flag = unit.open ? undefined : unit.strays.find(({ value }) => /^["']?--?[a-z]/.test(value));
  const isMinor = unit.strays.every(({ value }) => LOG_FLAG.test(value));
  const cut = flag
    ? [{ at: flag.at, message: 'the line above does not end in a backslash, so systemd ignores this one', isMinor }]
    : [];
  const misplaced = unit.settings.flatMap(({ key, section, line: { at } }) => {
    if (!SERVICE_KEYS.includes(key)) {
      const meant = nearest(key, SERVICE_KEYS);
      return meant === undefined
        ? []
        : { at, message: `systemd ignores the unknown key \`${key}\`${didYouMean(meant)}` };
    }
    const place = section === '' ? 'before any section' : `under \`[${section}]\``;
    const isFault = !unit.open && /^(Unit|Install|[sS]ervices?|)$/.test(section) && section !== 'Service';
    return isFault ? { at, message: `systemd ignores \`${key}=\` ${place}; it belongs under \`[Service]\`` } : [];
  });
  return [...spaced, ...cut, ...misplaced].map((mistake) => ({ ...mistake, guess }));
}

export function ignoredUnitLines(model: Model): Mistake[] {
  return model.of(nodeServices).flatMap(({ units }) => units.flatMap(ignoredIn));
}
