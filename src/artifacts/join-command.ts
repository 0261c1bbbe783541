import type { Text } from '../text/text.js';

/** What `kubeadm token create --print-join-command` prints. `unknown` makes one word that cannot be told. */
export function printedJoinWords(origin: Text, unknown: (written: string) => Text): Text[] {
  return [
    origin.rewritten('kubeadm'),
    origin.rewritten('join'),
    unknown('(endpoint)'),
    origin.rewritten('--token'),
    unknown('(token)'),
    origin.rewritten('--discovery-token-ca-cert-hash'),
    unknown('(hash)'),
  ];
}
