import { variablesOf } from './tree.mjs';

/** The defaults that readers and rules ask for. */
const DEFAULTS =
  `auto_renew_certificates calico_apiserver_enabled calico_datastore calico_ipip_mode calico_network_backend
  calico_ipam_host_local calico_vxlan_mode cilium_encryption_enabled cilium_encryption_type cilium_min_version_required cilium_tunnel_mode
  cloud_provider cluster_name container_manager containerd_min_version_required dashboard_enabled dns_mode
  download_force_cache download_localhost download_run_once enable_dual_stack_networks enable_nodelocaldns
  etcd_deployment_type etcd_kubeadm_enabled ignore_assert_errors ipv4_stack kube_api_anonymous_auth
  kube_apiserver_insecure_port kube_network_node_prefix kube_network_node_prefix_ipv6 kube_network_plugin kube_owner
  kube_pods_subnet kube_pods_subnet_ipv6 kube_proxy_mode kube_proxy_strict_arp kube_service_addresses
  kube_service_addresses_ipv6 kubeadm_enabled kubelet_max_pods registry_service_type resolvconf_mode`.split(/\s+/);

const CHECKS =
  /verify-settings\.yml$|^roles\/validate_inventory\/tasks\/|^roles\/network_plugin\/(calico|cilium)\/tasks\/check\.yml$/;

const bare = (version) => String(version).replace(/^v/, '');
const minorOf = (version) => bare(version).split('.').slice(0, 2).join('.');
const isLiteral = (value) => value !== undefined && !/\{[{%]/.test(String(value));
const isBefore = (a, b) => bare(a).localeCompare(bare(b), 'en', { numeric: true }) < 0;

function kubernetesOf(variables) {
  const table = variables.kubelet_checksums ?? variables.hyperkube_checksums;
  const listed = table && Object.keys(table.amd64 ?? table);
  const kubeDefault = bare(isLiteral(variables.kube_version) ? variables.kube_version : listed[0]);
  if (!listed) return { kubeDefault, kubeSupported: null };

  const { kube_version_min_required: minimum, kubeadm_checksums: kubeadm } = variables;
  const byMinor = ['etcd', 'crictl', 'pod_infra'].flatMap((name) => variables[`${name}_supported_versions`] ?? []);
  const isUsable = (version) =>
    /^v?[\d.]+$/.test(version) &&
    !(isLiteral(minimum) && isBefore(version, minimum)) &&
    (!kubeadm || version in (kubeadm.amd64 ?? kubeadm)) &&
    byMinor.every((map) => Object.keys(map).some((key) => Number(bare(key)) === Number(minorOf(version))));
  const usable = listed
    .filter(isUsable)
    .map(bare)
    .sort((a, b) => (isBefore(a, b) ? -1 : 1));
  return { kubeDefault, kubeSupported: runsOf(usable) };
}

/** `1.30.0 1.30.1 1.30.2` is `1.30.0-2`. */
function runsOf(versions) {
  const runs = [];
  for (const version of versions) {
    const [minor, patch] = [minorOf(version), Number(version.split('.')[2])];
    const run = runs.at(-1);
    if (run?.minor === minor && run.last === patch - 1) run.last = patch;
    else runs.push({ minor, first: patch, last: patch });
  }
  return runs.map(({ minor, first, last }) => `${minor}.${first}-${last}`).join(' ');
}

function ansibleOf(tree) {
  const text = tree
    .files(/(^|\/)(ansible_version|cluster)\.yml$|verify-settings\.yml$/)
    .map((file) => file.text)
    .join('\n');
  const asserted = [...text.matchAll(/ansible_version\.\w+.*\(["']([\d.]+)["'], ["']>=/g)].map(
    ([, version]) => version,
  );
  const declared = (bound) => new RegExp(`${bound}_ansible_version: "?([\\d.]+)`).exec(text)?.[1];
  const highest = asserted.sort((a, b) => (isBefore(a, b) ? 1 : -1))[0];
  return { ansibleFrom: declared('minimal') ?? highest, ansibleBelow: declared('maximal') ?? null };
}

function assertsOf(tree) {
  const flatten = (tasks) => tasks.flatMap((task) => (task.block ? flatten(task.block) : task));
  const tasks = flatten(tree.files(CHECKS).flatMap(({ data }) => data)).filter((task) => task.assert);
  const enums = {};
  for (const { assert, when } of tasks) {
    for (const condition of [assert.that].flat()) {
      // One release checks `cloud_provider` only if it is set, against the one value that is left.
      const spelt = condition
        .replaceAll('"', "'")
        .replace(/^cloud_provider == 'external'$/, "cloud_provider in ['', 'external']");
      const [, name, list] = /^(?!ansible_|network_plugin)(\w+)(?: ?\| ?d\('\w+'\))? in \[('.*')\]/.exec(spelt) ?? [];
      const values = list ? [...list.matchAll(/'([^']*)'/g)].map(([, value]) => value) : [];
      // A narrower list for the same variable is a check of two options together.
      if (values.length <= (enums[name]?.values.length ?? 0)) continue;
      enums[name] = { values, canBeIgnored: String(when).includes('ignore_assert_errors') };
    }
  }
  const textOf = (pattern) => JSON.stringify(tasks.filter(({ name }) => pattern.test(name)));
  const booleans = textOf(/known booleans/).matchAll(/"name":"(\w+)","value"|"(\w+) \| type_debug/g);
  return { enums, assertedBooleans: [...booleans].map((match) => match[1] ?? match[2]) };
}

function factsOf(tree) {
  const variables = variablesOf(tree);
  const kubernetes = kubernetesOf(variables);
  const corednsByMinor = Object.entries(variables.coredns_supported_versions ?? {});
  const coredns = isLiteral(variables.coredns_version)
    ? [variables.coredns_version]
    : [
        ...corednsByMinor.map(([, version]) => version),
        ...(String(variables.coredns_version).match(/(?<=')v?1\.\d+\.\d+(?=' (if|\}))/g) ?? []),
      ];
  const defaults = DEFAULTS.filter((name) => isLiteral(variables[name])).map((name) => [name, variables[name]]);
  return {
    ...kubernetes,
    galaxyVersion: tree.files(/^galaxy\.yml$/)[0]?.data.version ?? null,
    coredns: [...new Set(coredns.map(bare))].sort((a, b) => (isBefore(a, b) ? -1 : 1)),
    ...ansibleOf(tree),
    ...assertsOf(tree),
    defaults: Object.fromEntries(defaults),
  };
}

/** What differs in `next`. A key that is gone is null. */
function changes(previous, next) {
  const keys = [...new Set([...Object.keys(next), ...Object.keys(previous)])];
  const changed = keys.filter((key) => JSON.stringify(previous[key]) !== JSON.stringify(next[key]));
  return Object.fromEntries(changed.map((key) => [key, next[key] ?? null]));
}

/** One row for each tag, holding what changed since the row before. */
export function releaseRows(trees) {
  let previous = { enums: {}, defaults: {} };
  return trees.map((tree) => {
    const facts = factsOf(tree);
    const row = { version: bare(tree.tag), commit: tree.commit.slice(0, 12), ...changes(previous, facts) };
    for (const key of ['enums', 'defaults']) if (row[key]) row[key] = changes(previous[key], facts[key]);
    previous = facts;
    return row;
  });
}
