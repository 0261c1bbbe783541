import { COMPONENT_NAMES } from '../../link/component.js';
import type { Installer } from '../../link/installer.js';

export const BY_HAND: Installer = {
  name: 'manual',
  isByHand: true,
  programs: [],
  signs: {
    own: [new RegExp(COMPONENT_NAMES.join('|')), /hyperkube|kubernetes-server|kubeproxy/],
    related: [/set-cluster|^kind: Config$|kubernetes\.default|cfssl|subjectAltName/],
  },
};
