import { defineRule } from '../../src/engine/rule.js';
import { MINOR_FOLDER, packageSources } from '../../src/tools/packages/sources.js';

export default defineRule({
  id: 'packages/invalid-repo-url',
  level: 'error',
  summary: 'the URL of a Kubernetes package repository does not name a minor as `vX.Y`',
  details:
    'There is one repository for each minor, and its folder is a `v` with two numbers. A URL with a patch release, or without the `v`, is usually built from the variable that pins the packages. A private mirror may name its folders otherwise, so only the official hosts are judged.',
  symptom: '`apt-get update` or dnf fails with "403 Forbidden", and the repository "is not signed".',
  remedy: 'Give the URL the minor alone, with its `v`, and keep the patch release for the package pin.',
  errors: [/core:\/stable:\/.*\b403\b/, /\b403\b.*core:\/stable:\//],
  evidence: ['https://github.com/kubernetes/release/issues/3584', 'https://github.com/kubernetes/release/issues/3490'],
  on: packageSources,
  check({ url, folder }, { need, report }) {
    if (!folder || !/^https?:\/\/(pkgs|prod-cdn\.packages)\.k8s\.io\//.test(url.value)) return;
    const name = need(folder);
    const minor = /^v*(\d+\.\d+)(\.\d[\d.-]*)?$/.exec(name)?.[1];
    if (minor === undefined || MINOR_FOLDER.test(name)) return;
    report({
      at: url,
      message: `there is no package repository \`${name}\`; that of this minor is \`v${minor}\``,
      related: [{ at: folder, message: 'the version' }],
    });
  },
});
