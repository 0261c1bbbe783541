import { joinedWords, mayHideFlags, programOf, type Command } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import { wordsOf } from '../../hosts/mentions.js';
import { argumentValue } from '../../installers/components/arguments.js';
import { clusterOf, clusters } from '../../installers/index.js';
import type { Linking } from '../../link/cluster.js';
import { flagValue } from '../../link/component.js';
import { anyHostOf, timelines } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import type { Span } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { isImplied } from '../../values/guard.js';
import { isKnown } from '../../values/value.js';
import { runtimeOf } from '../runtime/choice.js';
import { calls, startBefore, type Call } from './calls.js';

/** A wait or a health check that fails however long it is given. */
type HopelessWait = Mistake<Span | Text> & Linking;

/** The conditions that people expect of a kind and that it never has, with what to wait for instead. */
const CONDITIONS: readonly (readonly [kind: RegExp, name: string, never: RegExp, instead: string])[] = [
  [/^deploy(ments?)?(\.apps)?$/, 'Deployment', /^(ready|running)$/, '`condition=Available`'],
  [/^(po|pods?)$/, 'Pod', /^(available|running|completed?)$/, '`condition=Ready`'],
  [/^(no|nodes?)$/, 'Node', /^(available|running)$/, '`condition=Ready`'],
  [/^(ds|daemonsets?)(\.apps)?$/, 'DaemonSet', /^(ready|available|running)$/, '`kubectl rollout status`'],
  [/^(sts|statefulsets?)(\.apps)?$/, 'StatefulSet', /^(ready|available|running)$/, '`kubectl rollout status`'],
  [/^jobs?(\.batch)?$/, 'Job', /^(ready|available|completed)$/, '`condition=Complete`'],
  [
    /^(crds?|customresourcedefinitions?)$/,
    'CustomResourceDefinition',
    /^(ready|available)$/,
    '`condition=Established`',
  ],
];

const PLUGIN = /flannel|calico|tigera|cilium|weave|canal|antrea|kube-router|kube-ovn|\/cni\b/i;
const MAY_INSTALL =
  /^(\S*\/)?(kubectl|k3s|helm|helmfile|cilium|flux|kustomize|make|argocd)\b.*\b(apply|create|install|upgrade|sync|bootstrap)\b|\/server\/manifests/;
const HEALTH_URL = /^(https?):\/\/[^/]+:6443\/(healthz|readyz|livez|version)\b/;

function kindOf({ given }: Call, position: number): string {
  return given.operands[position]?.value.toLowerCase().replace(/\/.*/, '') ?? '';
}

function conditionOf({ given }: Call): Text | undefined {
  const awaited = argumentValue(given, 'for');
  return given.operands[0]?.value === 'wait' && isKnown(awaited)
    ? awaited.text?.match(/^condition=(\w+)(=true)?$/i)?.groups[1]
    : undefined;
}

function onMissingCondition(call: Call): HopelessWait[] {
  const condition = conditionOf(call);
  const row = CONDITIONS.find(
    ([kind, , never]) => kind.test(kindOf(call, 1)) && never.test(condition?.value.toLowerCase() ?? ''),
  );
  return row && condition
    ? [{ at: condition, message: `a ${row[1]} never has the condition \`${condition.value}\`; use ${row[3]}` }]
    : [];
}

/** What it waits for, if that needs a network plugin. */
function networkedTarget(call: Call): string | undefined {
  const line = joinedWords(call.command.argv);
  if (/--timeout[= ]0s?( |$)/.test(line)) return undefined;
  const isReady = /^(ready|available)$/i.test(conditionOf(call)?.value ?? '');
  if (isReady && /^(no|nodes?)$/.test(kindOf(call, 1))) return 'nodes are not Ready';
  const isAwaited = isReady || line.includes('rollout status');
  const isAll =
    /^(po|pods?)$/.test(kindOf(call, 1)) &&
    / --all( |$)/.test(line) &&
    /kube-system| -A|--all-namespaces/.test(line) &&
    !/ (-l|--\w*-?selector)/.test(line);
  return isAwaited && (isAll || /[ /]coredns( |$)|k8s-app=kube-dns/.test(line)) ? 'CoreDNS does not start' : undefined;
}

function beforePlugin(model: Model, call: Call): HopelessWait[] {
  const target = networkedTarget(call);
  const start = target === undefined ? undefined : startBefore(model, call.command, 'anywhere');
  const moment = model.of(timelines).eventOf(call.command);
  if (!start || !moment || start.cluster.network.plugin.state !== 'absent' || start.cluster.network.plugin.guess)
    return [];
  // Under a condition of its own, it may be meant for a cluster that is up already. CRI-O brings a bridge network.
  if (!isImplied(call.placement.guards, start.event.placement.guards) || runtimeOf(model, start.cluster) === 'CRI-O')
    return [];
  const steps = model.artifacts.events.filter(({ placement }) => placement.flow === call.placement.flow);
  const isEarlier = ({ sequence, order }: Event): boolean => sequence !== moment.sequence || order < moment.order;
  const mayInstall = (event: Event): boolean =>
    event.kind === 'opaque'
      ? event.order > start.event.order
      : MAY_INSTALL.test(wordsOf(event)) || /\/etc\/cni\b/.test(wordsOf(event));
  if (steps.some((event) => isEarlier(event) && mayInstall(event))) return [];
  const plugin = steps.find((event) => MAY_INSTALL.test(wordsOf(event)) && PLUGIN.test(wordsOf(event)));
  return plugin
    ? [
        {
          at: call.at,
          message: `${target ?? ''} without a network plugin, and that is installed only after this wait`,
          related: { at: plugin.at, message: 'the plugin is installed here' },
        },
      ]
    : [];
}

function healthCheck(model: Model, command: Command): HopelessWait[] {
  const { argv, placement } = command;
  const url =
    programOf(command) === 'curl' && !placement.flow.isolated
      ? argv.find(({ value }) => HEALTH_URL.test(value))
      : undefined;
  const link = url && clusterOf(model, command);
  const others = argv.slice(1).filter((word) => word !== url);
  if (!url || !link || others.some(mayHideFlags)) return [];
  const has = (letters: string, names: string): boolean =>
    others.some(({ value }) => new RegExp(`^(-[a-zA-Z]*[${letters}][a-zA-Z]*|--(${names}))$`).test(value));
  const found = (message: string): HopelessWait[] => [{ at: url, message, linkGuess: link.guess }];
  if (url.value.startsWith('http:'))
    return has('f', 'fail') ? found('the API server speaks only HTTPS on this port, and answers 400') : [];
  const host = anyHostOf(model, link.cluster);
  if (
    !has('kK', 'insecure|cacert|capath|config') &&
    !host.names(/update-ca-|curlrc/) &&
    !command.env.variables.has('CURL_CA_BUNDLE')
  )
    return found("curl does not trust the cluster's CA, and neither `--cacert` nor `-k` is given");
  const isAnonymous = !has('HuEK', 'header|user|cert|config|oauth2-bearer');
  const servers = link.cluster.components.filter(({ name }) => name === 'kube-apiserver');
  const mayAllow = servers.some((server) =>
    ['anonymous-auth', 'authentication-config'].some((flag) => flagValue(server, flag).state !== 'absent'),
  );
  return link.cluster.installer.refusesAnonymous &&
    has('f', 'fail') &&
    isAnonymous &&
    !mayAllow &&
    link.cluster.network.services.every(isKnown)
    ? found(
        `${link.cluster.installer.name} answers 401 to a request without credentials, so \`curl -f\` always fails; ask \`/ping\``,
      )
    : [];
}

export function hopelessWaits(model: Model): HopelessWait[] {
  const waits = model
    .of(calls)
    .filter(({ program, given }) => program === 'kubectl' && /^(wait|rollout)$/.test(given.operands[0]?.value ?? ''));
  const building = new Set(model.of(clusters).flatMap(({ parts }) => parts.map(({ placement }) => placement.flow)));
  return [
    ...waits.filter(({ placement }) => building.has(placement.flow)).flatMap(onMissingCondition),
    ...waits.flatMap((call) => beforePlugin(model, call)),
    ...model.artifacts.commands.flatMap((command) => healthCheck(model, command)),
  ];
}
