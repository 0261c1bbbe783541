import { defineRule } from '../../src/engine/rule.js';
import { balancers, keepalivedFaults, vrrpInstances } from '../../src/subjects.js';

export default defineRule({
  id: 'balancer/invalid-config',
  level: 'error',
  summary: 'HAProxy, nginx or keepalived refuses its config',
  details:
    "HAProxy refuses a misspelt keyword, a port without its colon, an undefined backend, two servers of one name, an http frontend on a tcp backend, a check with no port, TLS with nothing to verify against, and a missing final newline. nginx takes `stream` only at the top level, and its package includes conf.d and sites-enabled inside `http`. Its stream module is a package of its own on the newer Debian and Ubuntu, which is a warning where the box or the README names one. keepalived's router id is 1 to 255, and it runs without a keyword that is misspelt, which is a warning. The rule is quiet where a template or another file may supply what is missing.",
  symptom: 'The balancer does not start, so nothing answers at the endpoint.',
  remedy: 'Mend the line. `haproxy -c`, `nginx -t` and `keepalived -t` check a config.',
  errors: [
    /"stream" directive is not allowed here/,
    /unable to find required default_backend/,
    /verify is enabled by default but no CA file specified/,
    /Missing LF on last line/,
  ],
  evidence: [
    'https://docs.haproxy.org/2.6/configuration.html',
    'https://nginx.org/en/docs/stream/ngx_stream_core_module.html',
  ],

  on: (model) => [...model.of(balancers), ...keepalivedFaults(model), ...model.of(vrrpInstances)],
  check(config, { need, report }) {
    if ('faults' in config) for (const fault of config.isInstalled ? config.faults : []) report(fault);
    else if (need(config.routerId) < 1 || need(config.routerId) > 255)
      report({ at: config.routerId, message: `\`virtual_router_id\` must be 1 to 255, not ${need(config.routerId)}` });
  },
});
