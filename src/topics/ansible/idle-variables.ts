import { isComplete, type Definition } from '../../artifacts/inventory.js';
import { setups } from '../../installers/kubespray/setups.js';
import type { Model } from '../../link/model.js';
import { baseName, folderOf, isInside, isProse, joinPath } from '../../text/paths.js';
import { escapeRegExp, type Text } from '../../text/text.js';
import { nearest } from '../../text/wording.js';
import { only, uniqueBy } from '../../values/collections.js';
import { getText } from '../../values/data.js';
import { ifKnown } from '../../values/value.js';
import { kubernetesInventories, loadedVarsFiles } from '../inventory/index.js';
import { isAboutCluster } from '../shell/node-plays.js';
import { buildingFlows } from '../shell/scope.js';
import { isPlaybookLike } from './unparsed.js';

/** A `group_vars` folder that lies beside neither the inventory nor the playbooks. */
export interface StrandedVariables {
  /** One of its variables that a task reads and nothing else defines. */
  readonly definition: Definition;
}

export function strandedVariables(model: Model): readonly StrandedVariables[] {
  const { repository, artifacts } = model;
  return artifacts.inventories.flatMap(({ sources, folder, varsFiles, isLayer, placement, destination }) => {
    if (sources.length > 0 || isLayer || placement.flow.isolated || destination !== undefined) return [];
    const files = model.files.filter(({ path }) => isInside(path, folder));
    const playbooks = files.filter(isPlaybookLike);
    if (
      ![...model.of(buildingFlows)].some(({ entry }) => playbooks.includes(entry)) ||
      playbooks.some(({ path }) => folderOf(path) === folder)
    )
      return [];
    // The place of the inventory has to be known, and the config is what says so where the hosts are generated.
    const named = /^inventory *= *(?:\.\/)?([\w-]+\/[^\s,]*)$/m.exec(
      repository.read(joinPath(folder, 'ansible.cfg'))?.content ?? '',
    )?.[1];
    const hasInventoryBelow = artifacts.inventories.some(
      (other) =>
        other.hostsAreKnown &&
        !other.placement.flow.isolated &&
        other.folder !== folder &&
        isInside(other.folder, folder),
    );
    const mayBeInventory = repository
      .children(folder)
      .some((path) => repository.has(path) && /hosts|inventor/i.test(baseName(path)));
    const own = new Set(varsFiles.map(({ at }) => at.file));
    const isLinked = repository.paths.some((path) => path.includes('_vars') && repository.realPath(path) !== path);
    const others = model.files.filter((file) => !own.has(file) && !isProse(file.path));
    const isLoaded = others.some(({ content }) =>
      /^[^#\n]*(group|host)_vars|playbook.dir *=|--playbook-dir/m.test(
        content.replace(/^.*\b(msg|name|description)\b.*$/gm, ''),
      ),
    );
    if ((named === undefined && !hasInventoryBelow) || mayBeInventory || isLinked || isLoaded) return [];
    const definition = varsFiles
      .flatMap((file) => [...file.content().definitions.values()])
      .find(({ name }) => {
        const word = escapeRegExp(name.value);
        const [reads, sets] = [
          new RegExp(`\\{\\{\\s*${word}\\s*\\}\\}`),
          new RegExp(`^[ \\t]*${word}:|\\b${word}=`, 'm'),
        ];
        return (
          files.some((file) => !own.has(file) && reads.test(file.content)) &&
          !others.some(({ content }) => sets.test(content))
        );
      });
    return definition ? [{ definition }] : [];
  });
}

export interface LosingDefinition {
  readonly loser: Definition;
  readonly winner: Definition;
}

/** In kubespray's layout, a setting for `all` that the sample's line for the cluster's group outranks on every host. */
export function losingDefinitions(model: Model): readonly LosingDefinition[] {
  return model.of(setups).flatMap(({ inventory }) => {
    const kinds = uniqueBy(inventory.hosts, ({ groups }) => groups.join());
    if (!isComplete(inventory)) return [];
    const nodes = new Map(
      model
        .of(kubernetesInventories)
        .filter((other) => other.inventory === inventory)
        .flatMap(({ nodes }) => nodes.map((node) => [node.name, node])),
    );
    const files = inventory.varsFiles.filter(
      ({ scope, shadowedBy, at }) =>
        scope.kind === 'group' &&
        scope.name === 'all' &&
        shadowedBy === undefined &&
        isInside(at.file.path, inventory.folder),
    );
    return files
      .flatMap((file) => [...file.content().definitions.values()])
      .flatMap((loser) => {
        const winners = kinds.map((host) => {
          const isInCluster = nodes.has(host.name) && host.groups.some((group) => /^kube[-_]/.test(group));
          return inventory.variablesFor(host, isInCluster ? ['k8s_cluster'] : []).definition(loser.name.value);
        });
        const winner = only(winners.map((each) => ifKnown(each)));
        const [ours, theirs] = [getText(loser.value), getText(winner?.value)];
        const differs =
          ours &&
          theirs &&
          ours.value.toLowerCase() !== theirs.value.toLowerCase() &&
          !/\{[{%]/.test(ours.value + theirs.value);
        return winner && differs && /^k8s[-_]cluster$/.test(winner.scope.name) ? [{ loser, winner }] : [];
      });
  });
}

const CONNECTION_VARIABLES =
  `host ssh_host port ssh_port user ssh_user password ssh_pass ssh_password connection become become_user become_pass become_password
  become_method sudo_pass ssh_private_key_file private_key_file ssh_common_args ssh_extra_args python_interpreter`
    .split(/\s+/)
    .map((name) => `ansible_${name}`);

export interface MisspeltVariable {
  readonly name: Text;
  readonly meant: string;
}

/** The names in the inventory lines that Terraform, a script or a template writes. */
function generatedNames(model: Model): Text[] {
  return model.artifacts.entries.flatMap(({ path = '', text }) =>
    /\.(tf|t[fm]?t?pl|j2|sh)$|Vagrantfile$/.test(path) && text.value.includes('ansible_') && model.of(isAboutCluster)
      ? text
          .matchAll(/(?<=[^\s#][ "]{1,20})(?<!export |local )(ansible_[a-z_]+)=/)
          .flatMap(({ groups: [, name] }) => name ?? [])
      : [],
  );
}

/** Names that are nearly one of those by which Ansible reaches a host, and that no template reads. */
export function misspeltConnectionVariables(model: Model): readonly MisspeltVariable[] {
  const sorted = (name: string): string => name.split('_').sort().join();
  const definitions = [
    ...model.of(kubernetesInventories).flatMap(({ inventory }) => inventory.inlineDefinitions),
    ...model.of(loadedVarsFiles).flatMap((file) => [...file.content().definitions.values()]),
  ];
  const suspects = [...definitions.map(({ name }) => name), ...generatedNames(model)].filter(
    ({ value }) => /^an[sib]/.test(value) && !CONNECTION_VARIABLES.includes(value),
  );
  return uniqueBy(suspects, (name) => `${name.at.file.path} ${name.value}`).flatMap((name) => {
    const isOneEditFrom = (other: string): boolean =>
      nearest(name.value.replace(/^ansible[-_]/, ''), [other.replace(/^ansible_/, '')]) !== undefined;
    const meant = CONNECTION_VARIABLES.find(
      (other) =>
        sorted(other) === sorted(name.value.replaceAll('-', '_')) ||
        isOneEditFrom(other) ||
        (!name.value.startsWith('ansible') && nearest(name.value, [other])),
    );
    const read = new RegExp(`\\{[{%][^}]*\\b${escapeRegExp(name.value)}\\b`);
    const isReal = /^ansible_(su|sudo|scp|sftp)_(pass|user|extra_args)|^ansible_ssh_private_key$/.test(name.value);
    return meant === undefined || isReal || model.hasText(read) ? [] : [{ name, meant }];
  });
}
