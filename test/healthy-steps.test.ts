import { expect, test } from 'vitest';
import { play, script, verdicts } from './support/healthy.js';

// Each case pairs a healthy look-alike with the real fault, so that silence is not blindness.

const rules = (files) => verdicts(files).join();

test('a folder named tasks makes no role, and a manifest is no task file', () => {
  const manifest =
    'apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n---\napiVersion: v1\nkind: Namespace\nmetadata: {name: b}\n';
  const lab = { 'tasks/01/up.sh': '#!/bin/sh\nkubeadm init\n', 'tasks/01/app.yaml': manifest };
  expect(rules(lab)).not.toMatch('file/unreadable');
  const role = { 'roles/k/tasks/main.yml': '- command: kubeadm init\n- import_tasks: more.yml\n' };
  expect(rules({ ...role, 'roles/k/tasks/app.yaml': manifest })).not.toMatch('file/unreadable');
  expect(rules({ ...role, 'roles/k/tasks/more.yml': '- ping:\n---\n- ping:\n' })).toMatch('file/unreadable');
});

test('a file of samples is no part of the install', () => {
  const broken = '--- Start it\n- hosts: masters\n  tasks:\n    - command: kubeadm init\n';
  expect(rules(script('', { 'samples.yaml': broken }))).not.toMatch('file/unreadable error');
  expect(rules(script('', { 'site.yaml': broken }))).toMatch('file/unreadable error');
});

test('an open here-document of ssh still runs the lines below', () => {
  const open = (command) => ({ 'install.sh': `#!/bin/bash\nkubeadm init\n${command} <<EOF\n  date\n  EOF\nuptime\n` });
  expect(rules(open('ssh node1'))).not.toMatch('shell/unclosed-heredoc');
  expect(rules(open('cat > /etc/motd'))).toMatch('shell/unclosed-heredoc');
});

test('only apt itself shows that sh is dash', () => {
  const site = (...steps) => ({
    'site.yml': `- hosts: all\n  become: true\n  tasks:\n${[...steps, 'shell: source /opt/env && ls', 'command: kubeadm init'].map((step) => `    - ${step}\n`).join('')}`,
  });
  expect(rules(site('package: name=curl'))).not.toMatch('shell/needs-bash');
  expect(rules(site('apt: name=curl', 'yum: name=git'))).not.toMatch('shell/needs-bash');
  expect(rules(site('apt: name=curl'))).toMatch('shell/needs-bash');
});

test("a template's look-up of the environment is no early expansion", () => {
  const task = `- shell: |\n    IP="{{ lookup('env', 'IP') }}"\n    echo "$IP"`;
  expect(rules(play(task))).not.toMatch('shell/early-expansion');
  expect(rules(script('bash <<EOF\nIP=1\necho $IP\nEOF'))).toMatch('shell/early-expansion');
});

test('Terragrunt may generate declarations', () => {
  const module = { 'modules/k3s/main.tf': 'resource "aws_instance" "k3s" {\n  ami = var.image\n}\n' };
  const generator = 'generate "v" {\n  path = "v.tf"\n  contents = <<EOF\nvariable "image" {}\nEOF\n}\n';
  expect(rules({ ...module, 'live/terragrunt.hcl': generator })).not.toMatch('terraform/undefined-reference');
  expect(rules(module)).toMatch('terraform/undefined-reference');
});

test("a kustomization among a role's files is completed on the host", () => {
  const listing = (folder) => script('', { [`${folder}/kustomization.yaml`]: 'resources:\n  - ovn.yaml\n' });
  expect(rules(listing('roles/cni/files'))).not.toMatch('manifest/missing-file');
  expect(rules(listing('cni'))).toMatch('manifest/missing-file');
});

test('a well-known role installs as root', () => {
  const tasks = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'].map((name) => `    - apt: name=${name}\n`).join('');
  const site = `- hosts: all\n  become: true\n  vars: {k3s_server: {disable: [traefik]}}\n  pre_tasks:\n${tasks}  roles:\n    - xanmanning.k3s\n`;
  expect(rules({ 'site.yml': site })).not.toMatch('shell/needs-root');
});
