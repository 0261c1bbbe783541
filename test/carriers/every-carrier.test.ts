import { describe, expect, test } from 'vitest';
import { lint, written } from '../support/lint.js';

const indent = (text, width) => text.replace(/^(?=.)/gm, ' '.repeat(width));
const play = (task) => `- hosts: all\n  tasks:\n    - ${indent(task, 6).trimStart()}\n`;
const resource = (body) => `resource "cloud_server" "node" {\n${body}\n}\n`;
const vagrantfile = (body) => `Vagrant.configure("2") do |config|\n  ${body}\nend\n`;
const runcmd = (line) => `#cloud-config\nruncmd:\n  - ${line}\n`;
const writeFiles = (path, text) => `#cloud-config\nwrite_files:\n  - path: ${path}\n    content: |\n${indent(text, 6)}`;
const heredoc = (path, text) => `cat > ${path} <<'EOF'\n${text}EOF\n`;
const userData = (text) => resource(`  user_data = <<-DATA\n${indent(text, 4)}  DATA`);

const COMMAND_CARRIERS = {
  'a script': (line) => ({ 'install.sh': `${line}\n` }),
  ssh: (line) => ({ 'install.sh': `ssh node1 "${line}"\n` }),
  incus: (line) => ({ 'install.sh': `incus exec node1 -- sh -c '${line}'\n` }),
  Proxmox: (line) => ({ 'install.sh': `pct exec 101 -- bash -c "${line}"\n` }),
  gcloud: (line) => ({ 'install.sh': `gcloud compute ssh --zone a node1 --command "${line}"\n` }),
  CircleCI: (line) => ({ 'config.yml': `jobs:\n  up:\n    steps:\n      - run: ${line} << parameters.more >>\n` }),
  Drone: (line) => ({ '.drone.yml': `steps:\n  - commands:\n      - cd /\n      - ${line}\n` }),
  CloudFormation: (line) => ({
    'stack.yaml': `Resources:\n  Node:\n    UserData:\n      Fn::Base64: !Sub |\n        ${line} --token \${Token}\n`,
  }),
  Salt: (line) => ({ 'k3s.sls': `k3s:\n  cmd.run:\n    - name: ${line} --token {{ pillar['token'] }}\n` }),
  systemd: (line) => ({ 'install.service': `[Service]\nExecStart=/bin/sh -c '${line}'\n` }),
  Ansible: (line) => ({ 'site.yml': play(`shell: ${line}`) }),
  Markdown: (line) => ({ 'README.md': `1. Run:\n\n   \`\`\`console\n   $ ${line}\n   done\n   \`\`\`\n` }),
  'cloud-init': (line) => ({ 'user-data': runcmd(line) }),
  make: (line) => ({ Makefile: `install:\n\t@${line}\n` }),
  'a Dockerfile': (line) => ({ Dockerfile: `FROM debian\nRUN ${line}\n` }),
  'docker run': (line) => ({ 'run.sh': `docker run --rm --entrypoint sh debian -c '${line}'\n` }),
  compose: (line) => ({ 'compose.yaml': `services:\n  node:\n    image: debian\n    entrypoint: sh -c '${line}'\n` }),
  'a pod': (line) => ({
    'pod.yaml': `apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - image: debian\n      command: [sh, -c, "${line}"]\n`,
  }),
  GitHub: (line) => ({ '.github/workflows/up.yml': `jobs:\n  up:\n    steps:\n      - run: ${line}\n` }),
  GitLab: (line) => ({ '.gitlab-ci.yml': `up:\n  script:\n    - ${line}\n` }),
  Terraform: (line) => ({ 'main.tf': resource(`provisioner "remote-exec" {\n inline = ["${line}"]\n}`) }),
  Vagrant: (line) => ({ Vagrantfile: vagrantfile(`config.vm.provision "shell", inline: "${line}"`) }),
  'cloud-init in Terraform': (line) => ({ 'main.tf': userData(runcmd(line)) }),
  'a script in cloud-init in base64 in Terraform': (line) => ({
    'main.tf': resource('user_data = base64encode(templatefile("init.yaml", { path = "/root/up.sh" }))'),
    'init.yaml': `${writeFiles('${path}', `#!/bin/sh\n${line}\n`)}runcmd:\n  - sh /root/up.sh\n`,
  }),
  'ssh in make': (line) => ({ Makefile: `HOST = node1\ninstall:\n\tssh $(HOST) '${line}'\n` }),
};

const FILE_CARRIERS = {
  'a heredoc': (path, text) => ({ 'install.sh': heredoc(path, text) }),
  'a heredoc over ssh': (path, text) => ({ 'install.sh': `ssh node1 'cat > ${path}' <<'EOF'\n${text}EOF\n` }),
  Ansible: (path, text) => ({ 'site.yml': play(`copy:\n  dest: ${path}\n  content: |\n${indent(text, 4)}`) }),
  Markdown: (path, text) => ({ 'README.md': `\`\`\`yaml title="${path}"\n${text}\`\`\`\n` }),
  'cloud-init': (path, text) => ({ 'user-data': writeFiles(path, text) }),
  'a Dockerfile': (path, text) => ({ Dockerfile: `FROM debian\nCOPY <<EOF ${path}\n${text}EOF\n` }),
  compose: (path, text) => ({
    'compose.yaml': `services:\n  node:\n    image: debian\n    volumes: [./data:${path}]\n`,
    data: text,
  }),
  GitHub: (path, text) => ({
    '.github/workflows/up.yml': `jobs:\n  up:\n    steps:\n      - run: |\n${indent(heredoc(path, text), 10)}`,
  }),
  GitLab: (path, text) => ({ '.gitlab-ci.yml': `up:\n  script: |\n${indent(heredoc(path, text), 4)}` }),
  make: (path, text) => ({ Makefile: `install:\n\tcp data ${path}\n`, data: text }),
  Terraform: (path, text) => ({
    'main.tf': resource(`provisioner "file" {\n destination = "${path}"\n content = <<EOT\n${text}EOT\n}`),
  }),
  Vagrant: (path, text) => ({
    Vagrantfile: vagrantfile(`config.vm.provision "file", source: "data", destination: "${path}"`),
    data: text,
  }),
  'cloud-init in Terraform': (path, text) => ({ 'main.tf': userData(writeFiles(path, text)) }),
  'a heredoc in Vagrant': (path, text) => ({
    Vagrantfile: vagrantfile(`config.vm.provision "shell", inline: <<~SHELL\n${indent(heredoc(path, text), 4)}  SHELL`),
  }),
};

const FILES = [
  {
    name: 'a k3s config',
    path: '/etc/rancher/k3s/config.yaml',
    text: 'write-kubeconfig-mode: "0644"\ntls-sna: example.com\n',
    fault: 'tls-sna',
  },
  {
    name: 'a kubeadm config',
    path: '/etc/kubernetes/kubeadm.yaml',
    text: 'apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnetworking:\n  podSubnett: 10.244.0.0/16\n',
    fault: 'podSubnett',
  },
  {
    name: 'a Corefile in a ConfigMap',
    path: '/root/coredns.yaml',
    text: 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: coredns\ndata:\n  Corefile: |\n    .:53 {\n      health {\n        lameduck 17\n      }\n    }\n',
    fault: '17',
  },
];

/** The findings on the faulty word, which are there only if every carrier maps it back to its place. */
const findingsOn = (fault, files) =>
  lint(files)
    .filter(({ at }) => written(at).includes(fault) && !written(at).includes('\n'))
    .map(({ ruleId, at }) => `${ruleId} ${written(at)}`);

function expectSame(fault, native, wrapped) {
  expect(findingsOn(fault, native)).toHaveLength(1);
  expect(findingsOn(fault, wrapped)).toEqual(findingsOn(fault, native));
}

test.each(Object.entries(COMMAND_CARRIERS))('an installer line has the same finding in %s', (_, wrap) => {
  const line = 'curl -sfL https://get.k3s.io | sh -s - server --tls-sna example.com';
  expectSame('tls-sna', { install: `#!/bin/sh\n${line}\n` }, wrap(line));
});

describe.each(FILES)('$name', ({ path, text, fault }) => {
  test.each(Object.entries(FILE_CARRIERS))('has the same finding in %s', (_, wrap) => {
    expectSame(fault, { [path.slice(1)]: text }, wrap(path, text));
  });
});
