import { filesOf, type Inventory } from '../../artifacts/inventory.js';
import type { Placed } from '../../artifacts/placement.js';
import type { Model } from '../../link/model.js';
import { isYamlName } from '../../text/paths.js';
import { firstLineOf } from '../../text/span.js';
import { only } from '../../values/collections.js';
import { installs } from '../packages/pins.js';
import { releasePins } from './pins.js';

const OWN_GROUP = /^kube(_control_plane|-master|[-_]node)$/;
const FOREIGN_GROUP = /^kube([-_]workers?|_master)$/;
const OWN_VARIABLE =
  /^[ \t]*(kube_network_plugin|kube_service_addresses|kube_pods_subnet|kube_proxy_strict_arp|etcd_deployment_type|resolvconf_mode|kubeconfig_localhost|supplementary_addresses_in_ssl_keys|enable_nodelocaldns)[ \t]*[:=]/m;

/** The repository installs Kubernetes with tasks of its own. */
function hasOwnInstaller(model: Model): boolean {
  const isOwnKubeadm = model
    .of(installs)
    .some(
      ({ name, at, placement }) => name === 'kubeadm' && !placement.flow.isolated && /(^|\/)roles\//.test(at.file.path),
    );
  return (
    isOwnKubeadm ||
    model.artifacts.commands.some(({ argv: [program, verb], placement, remote }) => {
      const name = program?.value ?? '';
      const starts = name.endsWith('kubeadm')
        ? verb?.value === 'init'
        : name.endsWith('kube-apiserver') || remote?.url.value.includes('k3s');
      return starts === true && isYamlName(placement.flow.entry.path);
    })
  );
}

/** No worker, no variables and only `localhost`: it lets a playbook render kubespray's templates. */
export function isStandIn({ hosts, groups, varsFiles }: Inventory): boolean {
  const hasWorkers = groups.has('kube_node') || groups.has('kube-node');
  return only(hosts)?.name === 'localhost' && !hasWorkers && varsFiles.length === 0;
}

/** Only the name of its workers' group is kubespray's, as in a second inventory that serves a load balancer. */
export function sharesOnlyWorkers({ hostsAreKnown, groups, varsFiles }: Inventory): boolean {
  const hasOthers = [...groups.keys()].some((name) =>
    /^(etcd|k8s[-_]cluster|kube[-_](master|control[-_]plane))$/.test(name),
  );
  return hostsAreKnown && varsFiles.length === 0 && !hasOthers;
}

/** Other installers borrow kubespray's group names, so those count only where nothing speaks against it. */
export function isForKubespray(model: Model, inventory: Inventory): boolean {
  const hasOwnVariable = filesOf(inventory).some(({ content }) => OWN_VARIABLE.test(content));
  const isPinned = model.of(releasePins).length > 0;
  const groups = [...inventory.groups.keys()];
  if (!groups.some((name) => OWN_GROUP.test(name))) {
    const hasClusterVars = inventory.varsFiles.some(({ scope }) => /^k8s[-_]cluster$/.test(scope.name));
    return !inventory.hostsAreKnown && hasClusterVars && (hasOwnVariable || isPinned);
  }
  if (isPinned) return true;
  if (model.of(hasOwnInstaller)) return false;
  return hasOwnVariable || !groups.some((name) => FOREIGN_GROUP.test(name));
}

/** A file with kubespray's variables that is in no inventory, as when a program that we do not follow hands it over. */
export function strayVariables(model: Model): Placed | undefined {
  const own = new RegExp(OWN_VARIABLE, 'gm');
  const files = model.artifacts.entries.filter(
    ({ path = '', placement }) => !placement.flow.isolated && !path.endsWith('.md'),
  );
  const file = files.find(({ text }) => new Set(text.value.match(own)).size > 1);
  const isMeant = file && !model.of(hasOwnInstaller) && model.hasText(/kubespray/i);
  return isMeant ? { at: firstLineOf(file.text.at.file), placement: file.placement } : undefined;
}
