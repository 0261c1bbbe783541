import type { FileArtifact } from '../artifacts/file.js';
import type { Machine } from '../artifacts/placement.js';
import type { Text } from '../text/text.js';
import { only, uniqueBy } from '../values/collections.js';
import { valueOf } from '../values/value.js';
import { roleNamedBy } from './roles.js';

const ADDRESS = /(?<![\w./-])(?!127\.|0\.)(?:\d{1,3}\.){3}\d{1,3}(?![\w.:/-])/;
/** A line of a hosts file, alone or in the quotes of `echo` or of a list. */
const HOSTS_LINE = new RegExp(String.raw`(?:^[ \t]*|["']|\\n)(${ADDRESS.source})((?:[ \t]+[a-z][\w.-]*)+)`, 'im');
/** A row of a table, or of an array that holds a machine's fields. */
const ROW = /^[ \t]*(?:\|.*\||"[\w .:|,/-]+",?)[ \t]*$/m;
const HOST_NAME = /^[a-z][a-z\d]*(?:[-.][a-z\d]+)*$/i;
const ONLY_A_ROLE = /^(master|worker|control-?plane|agent|server|node)s?$/i;
const STANDS_FOR_SEVERAL = /(?<![a-z])(vip|api\w*|endpoint)(?![a-z])/i;

interface Row {
  readonly address: Text;
  readonly name: Text;
  readonly role: string | undefined;
}

function hostsLines(text: Text): Row[] {
  return text.matchAll(HOSTS_LINE).flatMap(({ groups: [, address, names] }) => {
    const all = names?.trim().split(/[ \t]+/) ?? [];
    const name = all.find(({ value }) => !value.includes('.')) ?? all[0];
    return address && name && all.length <= 3 ? { address, name, role: undefined } : [];
  });
}

function tableRows(text: Text): Row[] {
  return text.matchAll(ROW).flatMap(({ whole }) => {
    const address = whole.match(ADDRESS)?.whole;
    const separator = whole.value.includes('|') ? /[|"]/ : /[ :,"]/;
    const cells = address ? whole.split(separator).map((cell) => cell.replaceAll(/[`*]/, () => '').trim()) : [];
    const words = cells.filter(({ value }) => HOST_NAME.test(value));
    const proper = words.filter(({ value }) => !ONLY_A_ROLE.test(value));
    const name =
      proper.find(({ value }) => roleNamedBy([value])) ?? proper.find(({ value }) => /[-\d]/.test(value)) ?? words[0];
    const role = only(cells.filter((cell) => cell !== name).flatMap(({ value }) => roleNamedBy([value]) ?? []));
    return address && name ? { address, name, role } : [];
  });
}

/** The machines that a file lists by name and address, as lines for `/etc/hosts` or in a table. For showing only. */
export function hostsListedIn({ text, path }: FileArtifact): Machine[] {
  const rows = ADDRESS.test(text.value) ? [...hostsLines(text), ...tableRows(text)] : [];
  const named = uniqueBy(
    rows.filter(({ name }) => !STANDS_FOR_SEVERAL.test(name.value)),
    ({ name }) => name.value.toLowerCase(),
  );
  const distinct = uniqueBy(named, ({ address }) => address.value);
  return (distinct.length > 1 ? distinct : []).map(({ address, name, role }) => ({
    id: `listed:${name.value}`,
    name: valueOf(name),
    at: name.at,
    addresses: [{ address: valueOf(address), kind: 'interface' }],
    groups: role === undefined ? [] : [role],
    fleet: path,
  }));
}
