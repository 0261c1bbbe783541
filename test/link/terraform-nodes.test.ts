import { expect, test } from 'vitest';
import { inspect } from '../../src/report/inspect/view.js';
import { complaints } from '../support/healthy.js';
import { modelOf } from '../support/lint.js';

const clustersOf = (files) =>
  inspect([{ model: modelOf(files), selection: { includes: () => true } }]).clusters.filter((one) => !one.isExcerpt);
/** Each cluster's nodes, as `name role address`. */
const nodesOf = (files) =>
  clustersOf(files).map(({ nodes }) =>
    nodes
      .map(({ name, role, nodeAddresses }) =>
        [name.value ?? '?', role, nodeAddresses.find(({ state }) => state === 'known')?.value].join(' ').trim(),
      )
      .join(', '),
  );

const K3S = 'curl -sfL https://get.k3s.io | sh -s -';
const SERVES = `user_data = "#!/bin/sh\\n${K3S} server"`;
const JOINS = `user_data = "#!/bin/sh\\n${K3S} agent --server https://a:6443 --token t"`;
const block = (head, ...lines) => [`${head} {`, ...lines, '}', ''].join('\n');
const resource = (type, name, ...lines) => block(`resource "${type}" "${name}"`, ...lines);
const MASTER = resource('aws_instance', 'master', SERVES);

const group = (name, ...lines) =>
  resource('aws_autoscaling_group', name, block('launch_template', 'id = aws_launch_template.lt.id'), ...lines);

test.each([
  [
    'the tag of its group',
    '',
    group('a', 'desired_capacity = 2', block('tag', 'key = "Name"', 'value = "bee"')),
    'bee[0] worker, bee[1] worker',
  ],
  [
    'the tags of its template',
    block('tag_specifications', 'resource_type = "instance"', 'tags = { Name = "bee" }'),
    group('a', 'min_size = 1'),
    'bee[0] worker',
  ],
  ['all its groups', '', group('a', 'min_size = 1') + group('b', 'min_size = 1'), 'lt[0] worker, lt[1] worker'],
  ['a group that may grow from nought', '', group('a', 'min_size = 0', 'max_size = 3'), 'lt[*] worker'],
])('the machines of a template go by %s', (_, inside, groups, workers) => {
  const main = MASTER + resource('aws_launch_template', 'lt', JOINS, inside) + groups;
  expect(nodesOf({ 'main.tf': main })).toEqual([`master control-plane, ${workers}`]);
});

test.each([
  ['a block of tags', block('tags', 'Name = "bee"'), 'bee'],
  ['tags that a function makes', 'tags = "${merge(var.tags, map("Name", "bee"))}"', 'bee'],
  ['a name with an unknown end', 'count = 1\ntags = { Name = "server-${count.index}-${var.user}" }', 'server-0-*'],
  ['a name whose number is unknown', 'count = 1\ntags = { Name = "server-${var.user}" }', 'server-*[0]'],
])('a machine goes by %s', (_, lines, name) => {
  expect(nodesOf({ 'main.tf': resource('aws_instance', 'a', SERVES, lines) })).toEqual([`${name} control-plane`]);
});

test('a module of Terraform 0.11 is found by its bare name, and is passed its count', () => {
  const bees = resource('aws_instance', 'a', JOINS, 'count = "${var.count}"', 'tags = { Name = "b${count.index}" }');
  const files = {
    'main.tf': MASTER + block('module "b"', 'source = "bees"', 'count = "2"'),
    'bees/main.tf': `variable "count" {}\n${bees}`,
  };
  expect(nodesOf(files)).toEqual(['master control-plane, b0 worker, b1 worker']);
});

test.each([
  block('variable "m"', 'type = "map"', block('default =', block('east', 'zone = "a"'))),
  block('output "wait"', 'value = "curl -w %{http_code} ${aws_instance.master.public_ip}"'),
])('what only Terraform 0.11 took is no error in a file of its time: %s', (code) => {
  const unreadable = (more) =>
    complaints({ 'main.tf': MASTER + code + more }).filter((line) => line.startsWith('file/unreadable'));
  expect(unreadable('')).toEqual([]);
  expect(unreadable(block('locals', 'a = var.m'))).toHaveLength(1);
});

const NAMED = `variable "name" {}\n${resource('hcloud_server', 'a', SERVES, 'name = "${var.name}-master"')}`;

test.each([
  ['a folder within', { 'env-dev/main.tfvars': 'name = "a"', 'env-dev/state.tfvars': 'bucket = "b"' }, ['a']],
  ['each environment', { 'vars/dev.tfvars': 'name = "a"', 'vars/prod.tfvars': 'name = "b"' }, ['a', 'b']],
  ['a sample above', { '../cluster.tfvars.example': 'name = "a"' }, ['a']],
  ['no blank of a sample', { 'terraform.tfvars.example': 'name = ""' }, ['*']],
])('a module takes the variables of %s', (_, given, names) => {
  const files = Object.entries({ 'main.tf': NAMED, ...given }).map(([path, content]) => [
    `tf/${path}`.replace('tf/../', ''),
    content,
  ]);
  expect(nodesOf(Object.fromEntries(files))).toEqual(names.map((name) => `${name}-master control-plane`));
});

test('a Terragrunt unit has the inputs of the files that it includes', () => {
  const files = {
    'modules/k/main.tf': NAMED,
    'live/root.hcl': `${block('locals', 'env = read_terragrunt_config(find_in_parent_folders("env.hcl"))')}inputs = { name = local.env.locals.name }\n`,
    'live/a/env.hcl': block('locals', 'name = "bee"'),
    'live/a/k/terragrunt.hcl':
      block('include "root"', 'path = find_in_parent_folders("root.hcl")') +
      block('terraform', 'source = "../../../modules/k"'),
  };
  expect(nodesOf(files)).toEqual(['bee-master control-plane']);
});
