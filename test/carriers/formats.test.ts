import { describe, expect, test } from 'vitest';
import { getText, lookup } from '../../src/values/data.js';
import { areExclusive } from '../../src/values/guard.js';
import { spell } from '../../src/values/value.js';
import { modelOf, where } from '../support/lint.js';

const artifacts = (files) => modelOf(files).artifacts;
const runsOf = (files) => artifacts(files).commands.filter(({ argv }) => argv[0].value === 'tool');
const lines = (files) => runsOf(files).map(({ argv }) => argv.map((word) => word.display).join(' '));
const inline = (code) => `resource "null_resource" "a" {\n provisioner "remote-exec" {\n inline = [${code}]\n }\n}\n`;
const vagrant = (body) => ({ Vagrantfile: `Vagrant.configure("2") do |config|\n${body}\nend\n` });
const pod = (container) => `apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - ${container}\n`;

test.each([
  ['a fence in a quote', { 'a.md': '> ```sh\n> tool a\n> ```\n' }, ['tool a']],
  ['an indented block', { 'a.md': 'Run:\n\n    tool a\n' }, ['tool a']],
  ['no block in the text of a list item', { 'a.md': '1.  Step\n\n    tool a\n' }, []],
  ['a session without its output', { 'a.md': '```console\n$ tool a \\\n  b\ntool output\n```\n' }, ['tool a b']],
  ['no other language', { 'a.md': '```go\ntool a\n```\n' }, []],
  ['no changelog', { 'CHANGELOG.md': '```sh\ntool a\n```\n' }, []],
  [
    'cloud-init lists and variables',
    { u: '#cloud-config\nruncmd:\n- A=1\n- tool ${A}\n- [tool, "$A"]\n' },
    ['tool 1', 'tool $A'],
  ],
  [
    'a variable of a pod',
    { 'p.yaml': pod('{image: a/tool:1, args: ["$(A)", "$(B)"], env: [{name: A, value: x}]}') },
    ['tool x $(B)'],
  ],
  ['make variables', { Makefile: 'A = $(B)\nB ?= 1\nB += 2\nall:\n\t@x=3; tool $(A) $$x $@\n' }, ['tool 1 2 3 all']],
  ['make in order', { Makefile: 'a: b\n\t$(MAKE) c V=3\nb:\n\ttool b\nc:\n\ttool $(V)\n' }, ['tool b', 'tool 3']],
  ['one shell for a recipe', { Makefile: '.ONESHELL:\na:\n\tx=1\n\ttool $$x\n' }, ['tool 1']],
  ['a make variable that refers to itself', { Makefile: 'A = $(A)\na: a\n\ttool $(A)\n' }, ['tool $(A)']],
  [
    'build arguments',
    { Dockerfile: 'ARG V=1\nFROM os\nARG V\nRUN tool \\\n# why\n $V\nENTRYPOINT ["tool"]\nCMD ["b"]\n' },
    ['tool 1', 'tool b'],
  ],
  ['docker run', { 'a.sh': 'docker run --rm -it -p 1:1 --name n org/tool:1 a\n' }, ['tool a']],
  [
    'compose with .env',
    { '.env': 'A=1\n', 'compose.yaml': 'services:\n  s:\n    image: tool\n    command: ${A} ${B:-2} ${C}\n' },
    ['tool 1 2 ${C}'],
  ],
  [
    'workflow expressions',
    {
      '.github/workflows/a.yml':
        'env: {A: x}\njobs:\n  j:\n    steps:\n      - run: tool ${{ env.A }} ${{ secrets.B }}\n',
    },
    ['tool x ${{ secrets.B }}'],
  ],
  [
    'GitLab extends',
    { '.gitlab-ci.yml': '.b: {variables: {A: x}, before_script: [tool $A]}\nj: {extends: .b, script: [tool y]}\n' },
    ['tool x', 'tool y'],
  ],
  [
    'tfvars over defaults',
    {
      'a.tf': 'variable "v" { default = "x" }\n' + inline('"tool ${var.v} ${a.b.ip}"'),
      'terraform.tfvars': 'v = "y"\n',
    },
    ['tool y a.b.ip'],
  ],
  [
    'the arguments of a module',
    { 'a.tf': 'module "m" {\n source = "./m"\n v = ["a", "b"]\n}\n', 'm/a.tf': inline('"tool ${join(",", var.v)}"') },
    ['tool a,b'],
  ],
  [
    'a template once',
    {
      'a.tf': inline('templatefile("${path.module}/s.sh", { l = [1, 2] })'),
      's.sh': 'x=0\ntool $${x}%{ for i in l } ${i}%{ endfor }\n',
    },
    ['tool 0 1 2'],
  ],
  [
    'a script without its comments',
    { 'a.tf': inline('replace(file("s.txt"), "/(?m)^\\\\s*#.*/", "")'), 's.txt': '# why\ntool a\n' },
    ['tool a'],
  ],
  ['the result of another pattern', { 'a.tf': inline('replace("tool a", "/a+/", "b")') }, ['tool b']],
  ['no result of a pattern with groups', { 'a.tf': inline('replace("tool a", "/(a+)/", "$1")') }, []],
  [
    'each arm through format',
    { 'a.tf': inline('format("%{ if var.x }A=1%{ else }B=1%{ endif } tool %s", "a")') },
    ['tool a', 'tool a'],
  ],
  [
    'each arm through replace',
    { 'a.tf': inline('replace(var.x ? "tool a NAME" : "tool b NAME", "NAME", "n")') },
    ['tool a n', 'tool b n'],
  ],
  [
    'locals in a cycle',
    { 'a.tf': 'locals {\n a = local.b\n b = local.a\n}\n' + inline('"tool ${local.a}"') },
    ['tool local.a'],
  ],
  [
    'a Ruby loop and default',
    vagrant('V = ENV["V"] || "d"\n2.times { |i| config.vm.provision :shell, inline: "tool $1 #{i + 1}", args: [V] }'),
    ['tool d 1', 'tool d 2'],
  ],
  [
    'Vagrant settings from YAML',
    {
      's.yaml': 'a: x\n',
      ...vagrant(
        'config.ssh.a.b = 1\ns = YAML.load_file("s.yaml")\nconfig.vm.provision "shell", inline: <<-SH, env: {"A" => s["a"]}\n tool $A\nSH',
      ),
    },
    ['tool x'],
  ],
  [
    'a MIME archive as user data',
    {
      'a.tf': 'resource "x_instance" "a" {\n user_data = templatefile("u.tmpl", { v = "b" })\n}\n',
      'u.tmpl':
        'Content-Type: multipart/mixed; boundary="//"\n\n--//\nContent-Type: text/cloud-config\n\nruncmd: [tool a]\n--//\nContent-Type: text/x-shellscript\n\n#!/bin/sh\ntool ${v}\n--//--\n',
    },
    ['tool a', 'tool b'],
  ],
  [
    'a Butane unit with a file of another snippet',
    {
      'a.tf':
        'data "ct_config" "c" {\n content = file("a.bu")\n snippets = [file("b.bu")]\n}\nresource "x_server" "a" {\n user_data = data.ct_config.c.rendered\n}\n',
      'a.bu':
        'variant: fcos\nsystemd:\n  units:\n    - name: t.service\n      contents: |\n        [Service]\n        EnvironmentFile=/etc/t\n        ExecStart=tool $A\n',
      'b.bu': 'variant: fcos\nstorage:\n  files:\n    - {path: /etc/t, contents: {inline: A=1}}\n',
    },
    ['tool 1'],
  ],
  [
    'the arm of a Ruby case that is chosen',
    vagrant(
      'kind = "b"\ncase kind\nwhen "a" then config.vm.provision "shell", inline: "tool a"\nwhen "c", "b"\n config.vm.provision "shell", inline: "tool b"\nelse\n config.vm.provision "shell", inline: "tool c"\nend\nconfig.vm.provision "shell", inline: "tool d"',
    ),
    ['tool b', 'tool d'],
  ],
  [
    'the groups of a Ruby match',
    vagrant(
      'parts = "10.0.0.7".match(/^(.+\\.)(\\d+)$/)\nconfig.vm.provision "shell", inline: "tool #{parts.captures[0]}#{Integer(parts[2]) + 1}"',
    ),
    ['tool 10.0.0.8'],
  ],
  [
    "the playbooks of Vagrant's machines, each with its variables",
    {
      'site.yml': '- hosts: all\n  tasks:\n    - command: tool {{ inventory_hostname }} {{ n }} {{ shared }}\n',
      'group_vars/all.yml': 'shared: x\n',
      ...vagrant(
        '(1..2).each do |i|\n config.vm.define "m#{i}" do |m|\n  m.vm.provision "ansible" do |a|\n   a.playbook = "site.yml"\n   a.extra_vars = { n: i }\n  end\n end\nend',
      ),
    },
    ['tool m1 1 x', 'tool m2 2 x'],
  ],
  [
    "Vagrant's groups and limit",
    {
      'site.yml': '- hosts: rest\n  tasks:\n    - command: tool {{ inventory_hostname }} {{ v }}\n',
      ...vagrant(
        '(1..3).each do |i|\n config.vm.define "m#{i}" do |m|\n  m.vm.provision "ansible", playbook: "site.yml", limit: "all", groups: { "rest" => ["m[2:3]"], "rest:vars" => { v: 1 } } if i == 3\n end\nend',
      ),
    },
    ['tool m2 1', 'tool m3 1'],
  ],
  [
    "no default for the result of another role's task",
    {
      'roles/a/tasks/main.yml': '- stat: { path: /x }\n  register: found\n',
      'roles/b/tasks/main.yml': "- command: tool {{ found.size | default('none') }}\n",
    },
    ['tool {{ found.size }}'],
  ],
  [
    'a continued line that YAML folds',
    {
      'site.yml':
        '- hosts: all\n  tasks:\n    - command: tool a \\\n        --b\n    - shell: tool c \\\n        --d\n',
    },
    ['tool a --b', 'tool c --d'],
  ],
  [
    'a Ruby list after its first item is taken',
    vagrant(
      'words = "a b c".split(" ")\nfirst = words.shift\nconfig.vm.provision "shell", inline: "tool #{first} $2", args: words',
    ),
    ['tool a c'],
  ],
  [
    'the commands of an SSH resource',
    { 'a.tf': 'resource "ssh_resource" "a" {\n host = "10.0.0.1"\n commands = ["tool a", "tool b"]\n}\n' },
    ['tool a', 'tool b'],
  ],
  [
    'a unit whose markers in braces sed fills in',
    {
      'a.sh': '#!/bin/sh\nsed "s/{{PORT}}/80/" a.service.template > /etc/systemd/system/a.service\n',
      'a.service.template': '[Service]\nExecStart=tool {{PORT}}\n',
    },
    ['tool 80'],
  ],
  [
    'what a Vagrantfile sets in its environment',
    vagrant(
      'ENV["A"] = "a"\nENV["B"] ||= "b"\nconfig.vm.provision "shell", inline: "tool #{ENV["A"] || "x"} " \\\n "#{ENV.fetch("B", "x")}"',
    ),
    ['tool a b'],
  ],
  [
    'Ruby collections that are built and filtered',
    vagrant(
      'all = []\n(1..4).each { |i| all << { n: i, roles: [i % 2 == 0 ? "even" : "odd"] } }\nseen = {}\nall.select { |m| m[:roles].include? "even" }.reverse.each { |m| seen["m#{m[:n]}"] = m }\nconfig.vm.provision "shell", inline: "tool #{seen.keys.join(" ")} #{all.drop(1).first[:n]}"',
    ),
    ['tool m4 m2 2'],
  ],
  [
    'no Ruby list that grows in a loop of unknown length',
    vagrant('all = []\nDir.glob("*").each { |f| all << "a" }\nconfig.vm.provision "shell", inline: "tool #{all.size}"'),
    ['tool all.size'],
  ],
  [
    "nothing after Ruby's next",
    vagrant('(1..3).each do |i|\n next unless i == 2\n config.vm.provision "shell", inline: "tool #{i}"\nend'),
    ['tool 2'],
  ],
  [
    'the script of an Azure extension',
    {
      'a.tf':
        'resource "azurerm_virtual_machine_extension" "a" {\n settings = jsonencode({ script = base64encode(templatefile("s.tftpl", { v = "a" })) })\n}\n',
      's.tftpl': '#!/bin/sh\ntool ${v}\n',
    },
    ['tool a'],
  ],
  [
    'no function whose call the template leaves out',
    {
      'a.tf': 'resource "x_instance" "a" {\n user_data = templatefile("s.tftpl", { first = false })\n}\n',
      's.tftpl': '#!/bin/sh\nstart() { tool a; }\n%{ if first }\nstart\n%{ endif }\ntool b\n',
    },
    ['tool b'],
  ],
  [
    'Ruby formats and addresses',
    vagrant(
      'a = IPAddr.new "10.0.0.9"\nb, a = a.to_s, a.succ\nconfig.vm.provision "shell", inline: "tool %s-%02d #{b} #{a} #{format("%d", 3)}" % ["n", 1]',
    ),
    ['tool n-01 10.0.0.9 10.0.0.10 3'],
  ],
  [
    'the name that a machine is given',
    vagrant(
      'config.vm.hostname = "n1"\nconfig.vm.provision "shell", inline: "[ $(hostname) = n2 ] || tool $HOSTNAME $(hostname -f)"',
    ),
    ['tool n1 $(hostname -f)'],
  ],
  [
    'a container once, whatever it mounts',
    { 'compose.yaml': 'services:\n  s:\n    image: tool\n    volumes: ["${DATA}:/var/lib/a/b", ".:/etc/a/b"]\n' },
    ['tool'],
  ],
  [
    'a script that is assigned below the block that uses it',
    {
      Vagrantfile: 'Vagrant.configure("2") do |c|\n c.vm.provision "shell", inline: $s\nend\n$s = <<-SH\ntool a\nSH\n',
    },
    ['tool a'],
  ],
  [
    'each instance of a data source',
    {
      'a.tf':
        'data "template_file" "u" {\n count = 2\n template = file("u.sh")\n vars = { n = count.index }\n}\nresource "x_server" "a" {\n count = 2\n user_data = data.template_file.u[count.index].rendered\n}\n',
      'u.sh': '#!/bin/sh\ntool ${n}\n',
    },
    ['tool 0', 'tool 1'],
  ],
  ['a script that installs itself once', { 'a.sh': '#!/bin/sh\ninstall a.sh /usr/bin/a.sh\ntool a\n' }, ['tool a']],
  [
    'no prose around commands in a text file',
    { 'notes.txt': 'tool a\n\nThen:\nk3s server --x\ntool b\n\ntool c\n' },
    ['tool b'],
  ],
])('reads %s', (_, files, expected) => {
  expect(lines(files)).toEqual(expected);
});

test.each([
  ['make', { Makefile: 'a:\nifdef X\n\ttool a\nelse\n\ttool b\nendif\n' }],
  ['Terraform', { 'a.tf': inline('"tool %{ if var.x }a%{ else }b%{ endif }"') }],
  [
    'Ruby',
    vagrant(
      'if x\nconfig.vm.provision "shell", inline: "tool a"\nelse\nconfig.vm.provision "shell", inline: "tool b"\nend',
    ),
  ],
])('keeps the arms of a condition in %s apart', (_, files) => {
  const [a, b] = runsOf(files);
  expect(areExclusive(a.placement.guards, b.placement.guards)).toBe(true);
});

test('targets of a Makefile are separate runs', () => {
  const [a, b] = runsOf({ Makefile: 'a:\n\ttool a\nb:\n\ttool b\n' });
  expect(a.placement.flow).not.toBe(b.placement.flow);
});

test.each([
  ['', '10.0.2.15'],
  ['config.vm.provider :libvirt', undefined],
])('only VirtualBox machines share an address: %s', (provider, expected) => {
  const { machines } = artifacts(
    vagrant(
      `${provider}\n(1..2).each do |i|\nconfig.vm.define "n#{i}" do |n|\nn.vm.network :private_network, ip: "10.0.0.#{i}"\nend\nend`,
    ),
  );
  expect(machines.map((machine) => [spell(machine.addresses[0].address), machine.sharedNatAddress])).toEqual([
    ['10.0.0.1', expected],
    ['10.0.0.2', expected],
  ]);
});

test('nothing is proved absent from a patch', () => {
  const { manifests } = artifacts({
    'kustomization.yaml': 'patches:\n  - path: p.yaml\n',
    'p.yaml': pod('{image: tool}'),
  });
  expect(lookup(manifests[0].data, 'spec', 'hostNetwork').state).toBe('unknown');
});

describe('Helm', () => {
  const object = (head, spec) => ({ 'r.yaml': `${head}\nmetadata: {name: c}\nspec: ${spec}\n` });
  test.each([
    ['helm', { 'i.sh': 'helm upgrade --install r repo/c -f v.yaml --set a.b=x\n', 'v.yaml': 'a: {b: y}\n' }],
    ['HelmChart', object('apiVersion: helm.cattle.io/v1\nkind: HelmChart', '{chart: c, valuesContent: "a: {b: x}"}')],
    [
      'Flux',
      object(
        'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease',
        '{chart: {spec: {chart: c}}, values: {a: {b: x}}}',
      ),
    ],
    [
      'Argo CD',
      object(
        'apiVersion: argoproj.io/v1alpha1\nkind: Application',
        '{source: {chart: c, helm: {parameters: [{name: a.b, value: x}]}}}',
      ),
    ],
    ['helmfile', { 'helmfile.yaml': 'releases:\n  - {chart: repo/c, values: [v.yaml]}\n', 'v.yaml': 'a: {b: x}\n' }],
    ['a dependency', { 'Chart.yaml': 'name: c\ndependencies: [{name: c}]\n', 'values.yaml': 'c: {a: {b: x}}\n' }],
    [
      'Terraform',
      { 'a.tf': 'resource "helm_release" "r" {\n chart = "c"\n values = [yamlencode({ a = { b = "x" } })]\n}\n' },
    ],
  ])('finds the values that %s gives', (_, files) => {
    expect(artifacts(files).charts.map(({ chart, values }) => [chart, getText(values, 'a', 'b').value])).toEqual([
      ['c', 'x'],
    ]);
  });

  test('a template points at the value that it prints', () => {
    const [run] = runsOf({
      'Chart.yaml': 'name: c\n',
      'values.yaml': 'enabled: true\nflag: x\n',
      'templates/p.yaml': `{{- if .Values.enabled }}\n${pod('{image: tool, args: [{{ .Values.flag | quote }}]}')}{{- end }}\n`,
    });
    expect(where(run.argv[1].at)).toBe('values.yaml:2:7');
  });
});

test('a script that Terraform downloads and uploads is run by its URL', () => {
  const { commands } = artifacts({
    'a.tf': `data "http" "installer" {\n url = "https://get.k3s.io"\n}
resource "null_resource" "a" {
  provisioner "file" {\n content = data.http.installer.response_body\n destination = "/tmp/setup"\n }
  provisioner "remote-exec" {\n inline = ["sh /tmp/setup server"]\n }
}\n`,
  });
  expect(commands.map(({ remote, argv }) => [remote?.url.value, argv[1].value])).toEqual([
    ['https://get.k3s.io', 'server'],
  ]);
});

test.each([
  ['var.agents', 1],
  ['var.servers', 2],
])('resources that repeat over var.agents and %s provision %i machines', (collection, count) => {
  const resource = (name, over) => `resource "null_resource" "${name}" {
  for_each = ${over}
  connection {\n host = var.addresses[each.key]\n }
  provisioner "remote-exec" {\n inline = ["tool"]\n }
}\n`;
  expect(artifacts({ 'a.tf': resource('a', 'var.agents') + resource('b', collection) }).machines).toHaveLength(count);
});
