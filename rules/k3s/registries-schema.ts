import { defineRule, type Report } from '../../src/engine/rule.js';
import { k3sRegistries, type ShapeFault } from '../../src/subjects.js';
import { didYouMean } from '../../src/text/wording.js';

const IGNORED =
  'Pulls fail with 401 or an x509 error, or go past the mirror, since k3s drops the entry without a word.';

function hostOf(url: string): string {
  return url.replace(/^\w+:\/\//, '').replace(/\/.*/, '');
}

function describeShape(fault: ShapeFault): Report {
  if (fault.kind === 'wrong-type') return { at: fault.data.at, message: `\`${fault.name}\` must be ${fault.expected}` };
  const message =
    fault.kind === 'unknown-key'
      ? `registries.yaml has no key \`${fault.key.value}\` here${didYouMean(fault.meant)}`
      : `\`${fault.key.value}\` is indented under \`${fault.under}\`, so it is taken for the name of a registry`;
  return { at: fault.key, level: 'warning', message, symptom: IGNORED };
}

export default defineRule({
  id: 'k3s/registries-schema',
  level: 'error',
  summary: 'registries.yaml does not have the shape that k3s reads',
  details:
    'Bad YAML or a value of the wrong type stops the node. Unknown keys are dropped in silence, and so have no effect: those are warnings. So is an entry of `configs` that can never apply, since entries are looked up by the exact `host[:port]` of an endpoint. Empty mirrors, the `"*"` mirror and an entry of `configs` without a mirror are all normal.',
  symptom: 'k3s does not start: "yaml: unmarshal errors".',
  remedy: 'Keep to `mirrors.NAME.{endpoint,rewrite}` and `configs.HOST.{auth,tls}`, with `endpoint` as a list.',
  errors: [
    /cannot unmarshal .* into (\[\]string|registries\.)/,
    /failed to pull .*(401 Unauthorized|x509: certificate signed by unknown authority|server gave HTTP response to HTTPS client)/,
  ],
  evidence: ['rancher/wharfie pkg/registries/types.go', 'https://github.com/k3s-io/k3s/issues/10135'],
  on: k3sRegistries,
  check({ problem, faults, configured, endpoints }, { report }) {
    if (problem?.certain) report({ at: problem.at, message: `registries.yaml is not valid YAML: ${problem.message}` });
    for (const fault of faults) report(describeShape(fault));
    const bare = (host: string): string => host.replace(/:\d+$/, '');
    const unconfigured = endpoints.filter(
      (url) => !url.hasHoles && !configured.some(({ value }) => value === hostOf(url.value)),
    );
    for (const at of configured.filter((key) => !key.hasHoles || key.value.includes('://'))) {
      const other = unconfigured.find(({ value }) => bare(hostOf(value)) === bare(at.value));
      const isUsed = endpoints.some(({ value }) => hostOf(value) === at.value);
      if (at.value.includes('://')) {
        const message = `an entry of \`configs\` is named by host and port alone: \`${hostOf(at.display)}\``;
        report({ at, level: 'warning', message, symptom: IGNORED });
      } else if (other && !isUsed) {
        const message = `this entry does not apply to the endpoint ${hostOf(other.value)}, whose port differs`;
        report({ at, level: 'warning', message, symptom: IGNORED, related: [{ at: other, message: 'the endpoint' }] });
      }
    }
  },
});
