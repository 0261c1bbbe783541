import { defineRule } from '../../src/engine/rule.js';
import { commentOnlyDocuments, configsInUse } from '../../src/subjects.js';
import { lineAt } from '../../src/text/span.js';
import { listed } from '../../src/text/wording.js';
import { getText } from '../../src/values/data.js';
import { hasBlank, isPlaceholder } from '../../src/values/placeholder.js';

export default defineRule({
  id: 'kubeadm/invalid-yaml',
  level: 'error',
  summary: 'a kubeadm config is not valid YAML, or has a document without `apiVersion` and `kind`',
  details:
    'kubeadm splits its config at `---` and needs both keys in each document, even in one that has only comments. Templates, excerpts in prose and files with a line that a script fills in are left alone.',
  symptom:
    'kubeadm exits with "yaml: line N" or "kind and apiVersion is mandatory information that must be specified".',
  remedy: 'Mend the syntax at this place, or give the document its `apiVersion` and `kind`.',
  errors: [/kind and apiVersion is mandatory information/, /could not interpret GroupVersionKind/],
  evidence: ['kubernetes/kubernetes cmd/kubeadm/app/util/marshal.go'],
  on: configsInUse,
  check(config, { report }) {
    const { file, placement, problems, nameless, runs } = config;
    const isConfig = runs.length > 0 || /\.(ya?ml|json|conf)$/.test(file.destination ?? file.path ?? '');
    const hasMarkerLine = file.text.value
      .split('\n')
      .some((line) => !/[:#]|^\s*-/.test(line) && (isPlaceholder(line.trim()) || /^[A-Z]+$/.test(line.trim())));
    if (!isConfig || placement.flow.isolated || hasMarkerLine) return;
    for (const { at, message, certain } of problems)
      if (certain && !hasBlank(lineAt(at))) report({ at, message: `the config is not valid YAML: ${message}` });
    if (file.text.hasHoles || runs.length === 0) return;
    for (const at of commentOnlyDocuments(config))
      report({
        at,
        message: 'kubeadm takes these comments for a document, which has no apiVersion or kind',
        remedy: 'Remove the `---` next to the comments.',
      });
    for (const data of nameless) {
      if (data.type !== 'mapping' || data.open) continue;
      const missing = ['apiVersion', 'kind'].filter((key) => !getText(data, key));
      report({ at: data.entries[0]?.key ?? data.at, message: `this document has no ${listed(missing, 'or')}` });
    }
  },
});
