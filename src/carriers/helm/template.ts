import { Journal } from '../../source/journal.js';
import { parseGoTemplate, type GoNode } from '../../syntax/go-template.js';
import { withoutChoices, type Fragment } from '../../syntax/template-variants.js';
import { joinPath } from '../../text/paths.js';
import { Text } from '../../text/text.js';
import { get, getText, hasMembers, type Data } from '../../values/data.js';
import { typeScalar } from '../../values/scalar-type.js';
import type { Carrier } from '../carrier.js';
import { renderingsOf } from '../renderings.js';
import { valuesIn } from './release.js';

const IN_CHART = /^(?:(.*)\/)?templates\/.+\.ya?ml$/;
const PRINTS_VALUE = /^\$?\.Values\.([\w.]+)(\s*\|\s*quote)?$/;
const TESTS_VALUE = /^if\s+(not\s+)?\$?\.Values\.([\w.]+)$/;
/** Variants that are left out of any other ConfigMap hold nothing to check. */
const WORTH_A_NOTICE = /corefile|coredns|kube(adm|let|-?proxy)|cidr|nameserver/i;
const MAX_BLOCK_DEPTH = 12;

/** Renders a chart's templates with the chart's own values, as far as they only print and test them. */
export const chartTemplateCarrier: Carrier = {
  name: 'Helm template',
  file(file, unwrapper) {
    const { path, text, placement } = file;
    const { workspace } = unwrapper;
    const match = IN_CHART.exec(path ?? '');
    if (
      !match ||
      text !== workspace.textOf(match[0]) ||
      !workspace.repository.has(joinPath(match[1] ?? '', 'Chart.yaml'))
    )
      return false;
    const nodes = parseGoTemplate(text).tree;
    if (nodes.length < 2) return false;
    const fragments = render(nodes, valuesIn(workspace.textOf(joinPath(match[1] ?? '', 'values.yaml'))), 0);
    // Parsing each arm of each template would make large charts slow, and other files are carried only by ConfigMaps.
    const renderings = /^kind: ConfigMap/m.test(text.value)
      ? renderingsOf(fragments, text.at, placement, WORTH_A_NOTICE.test(text.value) ? unwrapper.journal : new Journal())
      : [{ text: withoutChoices(fragments, text.at) }];
    for (const rendering of renderings) unwrapper.write({ ...file, ...rendering });
    return true;
  },
};

function render(nodes: readonly GoNode[], values: Data | undefined, depth: number): Fragment[] {
  return nodes.flatMap((node): Fragment[] => {
    if (node.kind === 'text') return [node.text];
    const { tag, code } = node;
    const hole = Text.hole({ written: tag.value, reason: 'filled in by Helm' }, tag.at);
    if (node.kind === 'action') {
      const [, path, quote] = PRINTS_VALUE.exec(code) ?? [];
      const value = path === undefined ? undefined : getText(values, ...path.split('.'))?.usedAt(tag.at);
      // An empty value waits for whoever installs the chart.
      if (!value?.length || /["\\\n]/.test(value.value)) return [hole];
      return [quote ? Text.concat(['"', value, '"']) : value];
    }
    if (!code.startsWith('if') || depth > MAX_BLOCK_DEPTH) {
      const last = node.arms[0]?.at(-1);
      return last?.kind === 'text' && !last.text.value.endsWith('\n') && last.text.length > 0
        ? [hole]
        : [hole, tag.rewritten('\n')];
    }
    const arm = (index: number): Fragment[] => render(node.arms[index] ?? [], values, depth + 1);
    const [, negated, path] = TESTS_VALUE.exec(code) ?? [];
    const tested = path === undefined ? undefined : get(values, ...path.split('.'));
    if (tested) return arm(isTrue(tested) === (negated === undefined) ? 0 : 1);
    return [{ at: tag.at, condition: code.slice('if '.length), arms: [arm(0), arm(1)] }];
  });
}

function isTrue(value: Data): boolean {
  if (value.type === 'scalar') return Boolean(typeScalar(value, 'go'));
  return hasMembers(value);
}
