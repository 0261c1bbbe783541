/** A cause that lies in the state of a machine, so that no install file shows it. */
export interface HostCause {
  readonly errors: readonly RegExp[];
  readonly cause: string;
  readonly check: string;
}

const SERVICE_REFUSED = /:443:? (?:\w+: )?connection refused/;
const SERVICE_SILENT = /:443:? (?:\w+: )?(?:i\/o timeout|no route to host)/;
const API_REFUSED = [/6443:? (?:\w+: )?connection refused/, /connection to the server \S+:6443 was refused/];
const UNKNOWN_AUTHORITY = /certificate signed by unknown authority/;
const PROBE_TIMEOUT =
  /(?:Liveness|Readiness|Startup) probe failed.*(?:deadline exceeded|Timeout exceeded|i\/o timeout|no route to host)/i;

export const HOST_CAUSES: readonly HostCause[] = [
  {
    errors: [SERVICE_REFUSED],
    cause: 'The `kubernetes` Service leads to an address where no API server listens.',
    check: 'compare `kubectl get endpoints kubernetes` with `ss -ltnp | grep 6443` on each server',
  },
  {
    errors: [SERVICE_REFUSED, SERVICE_SILENT],
    cause:
      "kube-proxy has not set up the Service's address on this node, or a firewall rejects the pod and service ranges.",
    check:
      "kube-proxy's log, `iptables-save | grep default/kubernetes` (or `ipvsadm -Ln`), and `ufw status` or `firewall-cmd --list-all`",
  },
  {
    errors: [UNKNOWN_AUTHORITY],
    cause: 'A kubeconfig or a service account token is left from an earlier cluster, which had another CA.',
    check:
      "compare the CA in the client's kubeconfig or `ca.crt` with the server's, by `openssl x509 -noout -fingerprint`",
  },
  {
    errors: [UNKNOWN_AUTHORITY],
    cause: 'A proxy, load balancer or registry answers with a certificate of its own.',
    check:
      'the issuer in `openssl s_client -connect HOST:PORT`, and `HTTPS_PROXY` and `NO_PROXY` in the environment of the service',
  },
  {
    errors: [/certificate has expired or is not yet valid/],
    cause: "A certificate has run out, or the node's clock is wrong.",
    check: '`timedatectl`, and `kubeadm certs check-expiration` or `k3s certificate check`',
  },
  {
    errors: [/no nameservers found/],
    cause:
      "The node's own resolv.conf, which the kubelet hands to CoreDNS, had no `nameserver` line when the pod started.",
    check:
      "`grep nameserver` in the file that the kubelet's `resolvConf` names (by default /etc/resolv.conf); restart CoreDNS once it has one",
  },
  {
    errors: [/plugin\/loop: Loop|Loop \(.*\) detected for zone/],
    cause:
      "The node's own resolv.conf names a loopback address (systemd-resolved, dnsmasq), or an upstream server sends queries back to the cluster.",
    check:
      "look for 127.0.0.53 or 127.0.0.1 in the file that the kubelet's `resolvConf` names, and see `resolvectl status`",
  },
  {
    errors: [PROBE_TIMEOUT],
    cause:
      "The node cannot reach its own pod, since policy routing (several interfaces, or `nm-cloud-setup`) sends the probe or its answer elsewhere. A probe that times out points at the network, and not at the pod's config or Corefile.",
    check: "on the pod's node: `curl` the probe's URL, `ip rule`, and `systemctl status nm-cloud-setup`",
  },
  {
    errors: [PROBE_TIMEOUT],
    cause:
      'The probe leaves with a source address that the pod cannot answer: that of `docker0`, `kube-ipvs0` or `nodelocaldns`.',
    check:
      "the `src` in `ip route get POD_IP` on the pod's node, and whether `ip -br addr` shows an address in the pod or service range",
  },
  {
    errors: [PROBE_TIMEOUT],
    cause: 'A host firewall drops the probe, or the node is too loaded to answer in time.',
    check: '`iptables -S`, `uptime` and `kubectl top pod`',
  },
  {
    errors: API_REFUSED,
    cause:
      'The API server is not running: it, etcd or the kubelet exits at start. This error is only the result; the cause is in their logs.',
    check: '`crictl ps -a` and `crictl logs` for kube-apiserver and etcd, and `journalctl -u kubelet` (or `-u k3s`)',
  },
  {
    errors: API_REFUSED,
    cause: 'The address belongs to a load balancer or a virtual IP that is not up.',
    check: '`ss -ltnp | grep 6443` and `ip -br addr` on each control-plane node, and the status of the balancer',
  },
  {
    errors: [/running with swap on is not supported/i],
    cause: 'Swap is on, perhaps again after a reboot.',
    check: '`swapon --show`, /etc/fstab and `systemctl list-units --type swap`',
  },
  {
    errors: [/failed to find memory cgroup|missing required cgroups: memory/i],
    cause: 'The kernel was started without the memory cgroup, as on Raspberry Pi OS.',
    check: '`cat /sys/fs/cgroup/cgroup.controllers /proc/cmdline`',
  },
  {
    errors: [/Node password rejected/i],
    cause: 'Another machine has this host name, or the node was reinstalled and lost /etc/rancher/node/password.',
    check: '`hostname` on each node, and `kubectl -n kube-system get secrets | grep node-password`',
  },
];
