import { programOf } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import { wordsOf } from '../../hosts/mentions.js';
import type { Model } from '../../link/model.js';
import { spanKey } from '../../text/span.js';
import { Text } from '../../text/text.js';
import { didYouMean, nearMissOf } from '../../text/wording.js';
import { uniqueBy } from '../../values/collections.js';
import { buildingSteps, machineAt } from './steps.js';

/** A place, which is the pattern's first group, where a step names something that others define. */
interface Term {
  readonly place: RegExp;
  readonly judge: (word: string) => string | undefined;
}

/** Only a near miss of the usual names counts. */
function oneOf(place: RegExp, what: string, list: string): Term {
  const names = list.split(' ');
  return {
    place,
    judge(word) {
      const meant = nearMissOf(word, names);
      return meant && `there is no ${what} \`${word}\`${didYouMean(meant)}`;
    },
  };
}

function never(place: RegExp, message: string): Term {
  return { place, judge: (word) => message.replace('$1', word) };
}

const TERMS: readonly Term[] = [
  never(
    /(?:cri-socket|runtime-endpoint|criSocket)["=: ]+(unix:\/\/(?:var|run)\/\S+\.sock)/,
    '`$1` needs a third slash, since the path starts with one',
  ),
  oneOf(/unix:\/\/(?:\/var)?\/run\/containerd\/([\w.]+)(?![\w./\uE000-])/, 'socket', 'containerd.sock'),
  oneOf(/unix:\/\/(?:\/var)?\/run\/([a-z]+)\/containerd\.sock/, 'folder of a socket', 'containerd'),
  oneOf(
    /\btaint .* (node-role[\w./-]*\w)(?:=\w*)?(?::\w+)?-(?: |$)/m,
    'taint',
    'node-role.kubernetes.io/control-plane node-role.kubernetes.io/master',
  ),
  oneOf(/\btaint .* [\w./=-]+:([a-zA-Z]+)-?(?: |$)/m, 'effect of a taint', 'NoSchedule NoExecute PreferNoSchedule'),
  oneOf(/^kubectl .*(?:-n|--namespace)[ =](kube-[a-z]+)(?: |$)/m, 'namespace', 'kube-system kube-flannel'),
  oneOf(
    /\b(cgroups?[_-][a-z]+)=(?:memory|cpuset|1)\b(?=.*(?:cmdline|cgroup_))/,
    'kernel parameter',
    'cgroup_enable cgroup_memory cgroup_disable',
  ),
  oneOf(/\bcgroup_enable=([a-z]+)(?![\w\uE000])/, 'cgroup', 'memory cpuset'),
  never(/\b(cgroup_(?:memory=1|enable=(?:memory|cpuset))cgroup_\w+)/, '`$1` has lost the space between two parameters'),
  oneOf(/native\.cgroupdriver=([a-z]+)\b/, 'cgroup driver', 'systemd cgroupfs'),
  oneOf(/["= ](native\.[\w-]+)=systemd/, 'option of Docker', 'native.cgroupdriver'),
  oneOf(
    /^sed .*[/#|\\]SELINUX=([a-z]+)[/#|]?g? \/etc\/(?:sysconfig\/)?selinux/,
    'mode of SELinux',
    'disabled permissive enforcing',
  ),
  never(
    /^sed (?:-\w+ )*s?[/#|]\^?(disabled_plugins ?= ?\["cri"\])/,
    'in a pattern, `["cri"]` stands for one of those characters, so this matches nothing',
  ),
  never(
    /^sed .*[/#|] *SystemdCgroup ?\\?= ?(True|TRUE|"true"|ture|yes)[/#|]g? .*config\.toml/m,
    'containerd takes only `true` here, and not `$1`',
  ),
];
const MAY_HAVE_TERM = /unix:|taint |kube-|cgroup|disabled_plugins|selinux=/i;
/** These may look for a slip, or tell of one. */
const ONLY_READS = /^(grep|egrep|echo|printf|test|\[\[?|awk)$/;

function textOf(event: Event): Text | undefined {
  if (event.kind === 'write') return /^\/(etc|boot)\//.test(event.destination) ? event.file?.text : undefined;
  return event.kind === 'command' && !ONLY_READS.test(programOf(event.command))
    ? Text.join(event.command.argv, ' ', event.at)
    : undefined;
}

const SOUGHT_DRIVER =
  /^sed (?:-\w+ )*s?[/#|](\^?[Ss]y[a-z]*_?[Cc][Gg]roups? ?= ?false)[/#|](?!.*[/#|][gI]*I).* \/etc\/containerd\/config\.toml$/;

/** An edit of the config that containerd has just printed, whose line is indented and has its spaces. */
function missedDriver(model: Model, event: Event, text: Text | undefined): Mistake[] {
  const sought = text?.match(SOUGHT_DRIVER)?.groups[1];
  if (!sought || event.kind !== 'command' || /^(SystemdCgroup|systemd_cgroup) = false$/.test(sought.value)) return [];
  const host = machineAt(model, event);
  const isPrinted = host.ownSteps(/containerd config default/).length > 0;
  const isAlone = host
    .steps(/SystemdCgroup/)
    .every(
      (step) =>
        step.event.kind === 'write' || (step.event.at.file === event.at.file && step.event.at.start === event.at.start),
    );
  return isPrinted && isAlone && !sought.value.includes('_')
    ? [
        {
          at: sought.at,
          message: `containerd writes \`SystemdCgroup = false\`, indented, which \`${sought.value}\` does not match`,
        },
      ]
    : [];
}

/** Sockets, taints, kernel parameters and the like that a step gets slightly wrong. */
export function misspeltTerms(model: Model): Mistake[] {
  const found = model.of(buildingSteps).flatMap((event) => {
    const text = MAY_HAVE_TERM.test(wordsOf(event)) ? textOf(event) : undefined;
    const missed = missedDriver(model, event, text);
    if (missed.length > 0) return missed;
    return TERMS.flatMap(({ place, judge }) =>
      (text?.matchAll(place) ?? []).flatMap(({ index, groups: [, word] }) => {
        const message = word && judge(word.value);
        const isComment = /(^|\n)\s*#[^\n]*$/.test(text?.value.slice(Math.max(index - 200, 0), index) ?? '');
        return word && message !== undefined && !isComment ? { at: word.at, message } : [];
      }),
    );
  });
  return uniqueBy(found, ({ at }) => spanKey(at));
}
