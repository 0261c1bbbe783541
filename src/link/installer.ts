import type { Marks } from '../artifacts/marks.js';
import type { Product } from './model.js';

/** What sets one installer's clusters apart. Shared code asks for these, and never compares names. */
export interface Traits {
  /** The components run inside its one program, so each node has one version for all of them. */
  readonly embedsKubernetes?: true;
  /** Its releases are not numbered like the Kubernetes that they install. */
  readonly hasOwnNumbering?: true;
  /** It takes all nodes to one version in one run. */
  readonly upgradesAllNodes?: true;
  /** The user runs it on each node, and it checks the node's runtime and versions first. */
  readonly hasPreflightChecks?: true;
  /** It is no program: the files set up each component, and give each node its block of addresses. */
  readonly isByHand?: true;
  readonly bringsRuntime?: true;
  /** Where it leaves the administrator's kubeconfig on a control-plane node, for root alone to read. */
  readonly adminKubeconfig?: string;
  /** Its own `kubectl` reads that file unless `KUBECONFIG` is set. */
  readonly bundlesKubectl?: true;
  /** Its API server answers no request without credentials, not even for its health. */
  readonly refusesAnonymous?: true;
  /** It writes one kubelet config for all nodes, and leaves their addresses for the kubelets to find. */
  readonly sharesKubeletConfig?: true;
  readonly taintsControlPlane?: true;
  /** It makes the API server's certificate from the cluster's settings. */
  readonly issuesCertificates?: true;
  /** Its templates fill in flags that belong together. */
  readonly completesFlags?: true;
  /** Its config gives the flags of components as names without dashes. */
  readonly takesBareFlagNames?: true;
  /** Its inventory lists every node, and they reach each other at their external addresses. */
  readonly listsAllNodes?: true;
  /** The pod range is optional, and is stored in the cluster for network plugins to read. */
  readonly recordsPodRange?: true;
  /**
   * What it checks of the ranges before it installs. `families`: pods, services and nodes have the same IP families.
   * `block sizes`: the pod range holds at least one node block and not too many. `capacity`: there is room for all
   * nodes and pods, whichever plugin gives out addresses.
   */
  readonly checksRanges?: 'families' | 'block sizes' | 'capacity';
  /** Where it puts the DNS Service: at the address that pods are told, or at an address of its own choice. */
  readonly dnsService?: 'where pods ask' | 'tenth address' | 'third address' | undefined;
  /** Its Corefile imports the keys of the ConfigMap `coredns-custom`. */
  readonly importsCustomDns?: true;
  /** How it picks the kubelet's resolv.conf: the first that it finds usable, or by whether systemd-resolved runs. */
  readonly picksResolvConf?: 'if usable' | 'by systemd-resolved';
}

/** An installer as it describes itself. */
export interface Installer extends Marks, Traits {
  /** `manual` is a control plane that is put together from units or static pods. */
  readonly name: 'k3s' | 'kubeadm' | 'kubespray' | 'manual';
  /** Its name in `--assume` and `--from`. */
  readonly product?: Product;
  /** Its column in the table of the CoreDNS that each release ships, if it deploys one. */
  readonly shipsDnsAs?: 'k3s' | 'kubeadm' | 'kubespray';
}
