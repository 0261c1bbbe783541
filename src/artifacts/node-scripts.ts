import { baseName, folderOf, segmentsOf } from '../text/paths.js';

const SET_UP_WORD =
  /^(\d+|(k[38]s|kube(rnetes|adm|spray|let|ctl)?|cluster|master|worker|node|control(ler)?|plane|server|agent|join|init|install|set|up|setup|bootstrap|provision|prepare|prereq\w*|pre|common|deploy|create|configure|start|all|vm|host|ssh|key|inventory|containerd|docker|cni|haproxy|keepalived|lb|etcd|cert)s?\d*)$/i;
const CLUSTER_WORD = /(^|[-_])(k[38]s|kube(adm|spray|rnetes)|master|worker|bootstrap|inventory)([-_]|$)/i;
const OTHER_WORK =
  /test|e2e|debug|check|verify|reset|uninstall|destroy|delete|remove|clean|backup|restore|old|demo|app|example|dashboard|monitor|log|release|build/i;
const PLAIN_FOLDER =
  /^(scripts?|bin|shell|bash|files|infra\w*|vagrant|terraform|ansible|provision\w*|ubuntu|centos|debian)$/i;

export function isAboutSetUp(name: string): boolean {
  return (
    name.split(/[-_.]/).every((word) => SET_UP_WORD.test(word)) || (CLUSTER_WORD.test(name) && !OTHER_WORK.test(name))
  );
}

/** In a repository with a cluster, a script of such a name sets it up, unless it lies among the applications. */
export function isNamedForNodes(path: string): boolean {
  const [, name] = /^(.+)\.(?:ba)?sh$/.exec(baseName(path)) ?? [];
  return (
    name !== undefined &&
    (isAboutSetUp(name) || /^0\d[-_]/.test(name)) &&
    segmentsOf(folderOf(path)).every((folder) => isAboutSetUp(folder) || PLAIN_FOLDER.test(folder))
  );
}
