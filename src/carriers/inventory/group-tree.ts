import type { InventoryFault } from '../../artifacts/inventory.js';
import type { Statement } from '../../syntax/inventory/statement.js';
import type { Text } from '../../text/text.js';
import { compareStrings, getOrCreate } from '../../values/collections.js';
import type { Entry } from '../../values/data.js';
import type { HostsFile } from './hosts-file.js';

export interface GroupNode {
  readonly name: string;
  declaration?: Text;
  readonly mentions: Text[];
  readonly members: Map<string, Text>;
  readonly children: Map<GroupNode, Text | undefined>;
  readonly parents: Set<GroupNode>;
  readonly variables: Entry[];
  /** The longest way down from `all`. */
  depth: number;
}

export interface HostNode {
  readonly name: Text;
  readonly groups: Set<string>;
  readonly variables: Entry[];
}

/** The groups and hosts that some hosts files declare, with Ansible's implicit `all` and `ungrouped`. */
export class GroupTree {
  readonly groups = new Map<string, GroupNode>();
  readonly hosts = new Map<string, HostNode>();
  readonly faults: InventoryFault[] = [];

  constructor(files: readonly HostsFile[]) {
    const all = this.#group('all');
    this.#link(all, this.#group('ungrouped'));
    for (const file of files) {
      for (const statement of file.statements) this.#add(statement);
      if (file.isComplete) this.#checkReferences(file.statements);
    }
    for (const group of this.groups.values()) if (group !== all && group.parents.size === 0) this.#link(all, group);
    this.#settleUngrouped();
    this.#measureDepths(all);
  }

  /** These groups and all above them, in the order in which their variables are applied, without `all`. */
  lineage(names: Iterable<string>): string[] {
    const found = new Set(names);
    for (const name of found) for (const parent of this.groups.get(name)?.parents ?? []) found.add(parent.name);
    found.delete('all');
    const depth = (name: string): number => this.groups.get(name)?.depth ?? 1;
    const priority = (name: string): number => {
      const value = this.groups
        .get(name)
        ?.variables.findLast(({ key }) => key.value === 'ansible_group_priority')?.value;
      return value?.type === 'scalar' ? Number(value.text.value) : 1;
    };
    return [...found].sort((a, b) => depth(a) - depth(b) || priority(a) - priority(b) || compareStrings(a, b));
  }

  /** The hosts of a group and then of its descendants, level by level. */
  hostsOf(group: GroupNode): string[] {
    const groups = new Set([group]);
    for (const current of groups) for (const child of current.children.keys()) groups.add(child);
    return [...new Set([...groups].flatMap(({ members }) => [...members.keys()]))];
  }

  #group(name: string): GroupNode {
    return getOrCreate(this.groups, name, (): GroupNode => {
      return {
        name,
        mentions: [],
        members: new Map(),
        children: new Map(),
        parents: new Set(),
        variables: [],
        depth: 0,
      };
    });
  }

  #link(parent: GroupNode, child: GroupNode, at?: Text): void {
    parent.children.set(child, at);
    child.parents.add(parent);
  }

  #add(statement: Statement): void {
    if (statement.kind === 'ignored') {
      this.faults.push({ kind: 'ignored-key', entry: statement.entry, group: statement.group });
    } else if (statement.kind === 'variable') {
      this.#group(statement.group).variables.push(statement.variable);
    } else if (statement.kind === 'host') {
      const { name, group, variables } = statement;
      const host = getOrCreate(this.hosts, name.value, (): HostNode => ({ name, groups: new Set(), variables: [] }));
      host.groups.add(group);
      for (const variable of variables) host.variables.push(variable);
      getOrCreate(this.#group(group).members, name.value, () => name);
    } else {
      const group = this.#group(statement.name.value);
      if (group.mentions.at(-1) !== statement.name) group.mentions.push(statement.name);
      if (statement.kind === 'group') group.declaration ??= statement.name;
      if (statement.kind === 'child') this.#link(this.#group(statement.group), group, statement.name);
    }
  }

  /** An INI file may use a group that it declares further down, or that an earlier source declares. */
  #checkReferences(statements: readonly Statement[]): void {
    const skipped = new Set(statements.flatMap((other) => (other.kind === 'ignored' ? [other.entry.key] : [])));
    for (const statement of statements) {
      if (statement.kind !== 'child' && statement.kind !== 'vars') continue;
      const { name } = statement;
      if (/^(all|ungrouped)$/.test(name.value) || this.#group(name.value).declaration || skipped.has(name)) continue;
      this.faults.push({
        kind: 'undefined-group',
        name,
        parent: statement.kind === 'child' ? statement.group : undefined,
      });
    }
  }

  #settleUngrouped(): void {
    const { members } = this.#group('ungrouped');
    for (const [name, host] of this.hosts) {
      host.groups.delete('all');
      host.groups.delete('ungrouped');
      if (host.groups.size > 0) members.delete(name);
      else {
        host.groups.add('ungrouped');
        members.set(name, host.name);
      }
    }
  }

  #measureDepths(all: GroupNode): void {
    const waiting = new Map([...this.groups.values()].map((group) => [group, group.parents.size]));
    const settled = new Set(all.parents.size === 0 ? [all] : []);
    for (const group of settled) {
      for (const child of group.children.keys()) {
        child.depth = Math.max(child.depth, group.depth + 1);
        waiting.set(child, (waiting.get(child) ?? 0) - 1);
        if (waiting.get(child) === 0) settled.add(child);
      }
    }
    this.#reportLoop([...this.groups.values()].filter((group) => !settled.has(group)));
  }

  /** Each group without a depth has a parent without one, so going up from any of them ends in a loop. */
  #reportLoop(unsettled: readonly GroupNode[]): void {
    const candidates = new Set(unsettled);
    const visited = new Set(unsettled.slice(0, 1));
    for (const group of visited) {
      const parent = [...group.parents].find((other) => candidates.has(other));
      if (!parent) return;
      const at = visited.has(parent) ? (parent.children.get(group) ?? parent.mentions.at(-1))?.at : undefined;
      if (at)
        this.faults.push({ kind: 'syntax', at, message: `the group \`${group.name}\` is among its own children` });
      visited.add(parent);
    }
  }
}
