import { expect, test } from 'vitest';
import { getText } from '../../src/values/data.js';
import { modelOf } from '../support/lint.js';

const app = (source, file) => ({
  'app/release.yaml': `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: flannel }
spec:
  chart: { spec: { chart: flannel } }
  valuesFrom: [{ kind: ConfigMap, ${source} }]
`,
  'app/kustomization.yaml': `resources: [release.yaml]\nconfigMapGenerator:\n  - name: own\n    files: [${file}]\n`,
  'app/own.yaml': 'podCidr: 10.8.0.0/16\n',
});

test.each([
  ['name: own', 'values.yaml=./own.yaml', '10.8.0.0/16'],
  ['name: own, valuesKey: own.yaml', 'own.yaml', '10.8.0.0/16'],
  ['name: own', 'own.yaml', undefined],
  ['name: other', 'values.yaml=own.yaml', undefined],
  ['name: own, targetPath: a.b', 'values.yaml=own.yaml', undefined],
])('valuesFrom with %s and the generated file %s gives the range %s', (source, file, range) => {
  const [{ values }] = modelOf(app(source, file)).artifacts.charts;
  expect(getText(values, 'podCidr')?.value).toBe(range);
});
