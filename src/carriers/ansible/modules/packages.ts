import { printData } from '../../../syntax/jinja/index.js';
import { Text } from '../../../text/text.js';
import type { Data } from '../../../values/data.js';
import type { Module, Modules, Step } from './step.js';

function wordsOf(data: Data | undefined): Text[] {
  if (!data) return [];
  if (data.type === 'list') return data.items.flatMap(wordsOf);
  const text = printData(data);
  // A rendered string that looks like a list is one.
  const names = /^\[\s*'.*'\s*\]$/.test(text.value) ? text.replaceAll(/[[\]']/, () => '') : text;
  return names.split(',').map((name) => name.trim());
}

function installWith(programFor: (names: readonly Text[]) => string): Module {
  return (step) => {
    const names = wordsOf(step.data('name', 'pkg', 'package'));
    if (names.length > 0) step.run(programFor(names), step.removes ? 'remove' : 'install', ...names);
  };
}

const pip: Module = (step) => {
  const [version, requirements] = [step.text('version'), step.text('requirements')];
  const names = wordsOf(step.data('name')).map((name) => (version ? Text.concat([name, '==', version]) : name));
  step.run('pip', step.removes ? 'uninstall' : 'install', ...names, ...(requirements ? ['-r', requirements] : []));
};

function writeSource(step: Step, destination: string, lines: readonly (readonly (Text | string)[])[]): void {
  if (step.removes || step.flag('enabled') === false) return;
  const text = Text.concat(
    lines.flatMap((line) => [...line, '\n']),
    step.at,
  );
  step.unwrapper.write({ text, placement: step.placement, destination });
}

const aptRepository: Module = (step) => {
  // The module splits it into words, so it may span lines.
  const line = step.text('repo')?.replaceAll(/\n(?=\s*\S)(?!\s*deb\b)/, () => ' ');
  // Ansible names the file after the address unless it is told a name.
  const name = step.text('filename')?.value ?? line?.value.replace(/^.*:\/\//, '').replace(/\W+/g, '_');
  const folder = name?.startsWith('/') ? '' : '/etc/apt/sources.list.d/';
  if (line) writeSource(step, `${folder}${name ?? ''}.list`, [[line]]);
};

const deb822Repository: Module = (step) => {
  const field = (label: string, name: string): (Text | string)[] => [
    `${label}: `,
    Text.join(wordsOf(step.data(name)), ' ', step.at),
  ];
  const lines = [['Types: deb'], field('URIs', 'uris'), field('Suites', 'suites')];
  writeSource(step, `/etc/apt/sources.list.d/${step.text('name')?.value ?? ''}.sources`, lines);
};

const yumRepository: Module = (step) => {
  const name = step.text('name');
  const urls = wordsOf(step.data('baseurl')).map((url) => ['baseurl=', url]);
  if (!name) return;
  const file = (step.text('file') ?? name).value;
  const folder = file.startsWith('/') ? '' : '/etc/yum.repos.d/';
  writeSource(step, `${folder}${file}.repo`, [['[', name, ']'], ...urls]);
};

export const PACKAGE_MODULES: Modules = {
  apt: installWith(() => 'apt-get'),
  yum: installWith(() => 'yum'),
  dnf: installWith(() => 'dnf'),
  // Only the way of writing a version tells which package manager is meant.
  package: installWith((names) =>
    names.some(({ value }) => /-\d+\.\d/.test(value) && !value.includes('=')) ? 'yum' : 'apt-get',
  ),
  pip,
  apt_repository: aptRepository,
  deb822_repository: deb822Repository,
  yum_repository: yumRepository,
};
