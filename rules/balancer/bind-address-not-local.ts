import { defineRule } from '../../src/engine/rule.js';
import { apiFronts, stateOf } from '../../src/subjects.js';
import { spell } from '../../src/values/value.js';

export default defineRule({
  id: 'balancer/bind-address-not-local',
  level: 'warning',
  summary: 'the balancer binds a floating address that its machine may not have',
  details:
    'keepalived holds the address on one machine at a time, and binding an absent address is fatal. The rule is quiet with `net.ipv4.ip_nonlocal_bind`, a `transparent` bind, and where keepalived runs a script when it takes over.',
  symptom: 'On the standby the balancer exits with "cannot bind socket", so a failover leads nowhere.',
  remedy: 'Set `net.ipv4.ip_nonlocal_bind = 1`, or bind every address.',
  errors: [/cannot bind socket.*(Cannot assign requested address|\[\d)/],
  evidence: ['kubernetes/kubeadm docs/ha-considerations.md'],

  on: apiFronts,
  check({ fronts, vrrp }, { each, need, restsOn, report }) {
    each(fronts, ({ balancer, listener }) => {
      const address = need(listener.host);
      const floats = vrrp.filter(({ addresses }) => addresses.some((each) => spell(each) === address));
      if (
        floats.length === 0 ||
        floats.some(({ notifies }) => notifies) ||
        listener.isTransparent ||
        !balancer.isInstalled
      )
        return;
      const { now, afterReboot } = stateOf(balancer.host, 'sysctl:net.ipv4.ip_nonlocal_bind');
      if (![now, afterReboot].every((value) => value.state === 'absent' || spell(value) === '0')) return;
      restsOn(balancer.linkGuess);
      report({
        at: listener.at,
        message: `${balancer.program} binds ${address}, which only one machine has at a time, and \`ip_nonlocal_bind\` is not set`,
        related: [{ at: floats[0]?.at, message: 'keepalived moves it' }],
      });
    });
  },
});
