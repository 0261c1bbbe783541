import { defineRule } from '../../src/engine/rule.js';
import { isExampleWord, itemsOf, k3sRuns, startsWithAddress } from '../../src/subjects.js';
import { isKnown, valueOf } from '../../src/values/value.js';
import { replacing } from './shared/edits.js';

export default defineRule({
  id: 'k3s/invalid-server-url',
  level: 'error',
  summary: 'the URL that a node joins does not start with https://',
  details:
    'The installer and k3s both accept only `https://` in `K3S_URL`, `--server` and the `server` key. A value whose start is unknown is left alone unless its name says that it is an address, which is a warning, and a missing port is the business of `k3s/join-target-mismatch`.',
  symptom:
    'The node never joins: "only https:// URLs are supported" or "Initial server URL host is not defined for load balancer".',
  remedy: 'Write the URL as `https://HOST:6443`.',
  errors: [/only https:\/\/ URLs are supported/i, /Initial server URL host is not defined/],
  evidence: [
    'k3s-io/k3s pkg/clientaccess/token.go',
    'https://github.com/k3s-io/k3s/issues/1101',
    'https://github.com/k3s-io/k3s/issues/1964',
  ],
  fixable: true,
  on: k3sRuns,
  check(run, { each, report }) {
    // The installer checks its variable even where a flag outranks it.
    const checked =
      run.launch?.by === 'installer'
        ? run.options.filter(({ flag, source }) => flag?.name === 'server' && source === 'environment')
        : [];
    each([...run.settings.options('server'), ...checked].flatMap(itemsOf), (url) => {
      if (/^https:\/\//i.test(url.value)) return;
      const scheme = url.match(/^[a-z]+:\/\//)?.whole;
      if (!scheme && startsWithAddress(url)) {
        report({
          at: url,
          level: 'warning',
          message: `the join URL ${url.display} starts with an address, and not with https://`,
        });
        return;
      }
      if (!scheme && (!isKnown(valueOf(url)) || isExampleWord(run, url.value))) return;
      // Without a port the repair would dial 443, and a variable may have other uses.
      const isComplete = /:\d+\/?$/.test(url.value) && url.uses.length === 0;
      report({
        at: url,
        message: `the join URL ${url.display.replace(/(?<![^/])[^/]*@/, '')} does not start with https://`,
        fix: isComplete ? replacing(scheme ?? url, scheme ? 'https://' : `https://${url.value}`) : undefined,
      });
    });
  },
});
