import { expect, test } from 'vitest';
import { runsOf } from '../support/commands.js';
import { RUBY_PROGRAMS } from '../support/ruby.js';

const ranBy = (head, body = 'config.vm.provision "shell", inline: "app #{[x].join(" ")}"') =>
  runsOf({ Vagrantfile: `${head}\nVagrant.configure("2") do |config|\n${body}\nend\n` }).map(({ argv }) =>
    argv.map((word) => (word.hasHoles ? '?' : word.value)).join(' '),
  );

test.each(RUBY_PROGRAMS)('computes %j', (program, expected) => {
  expect(ranBy(program)).toEqual([`app ${expected}`]);
});

test('takes the user to give no options', () => {
  const options =
    'x = 2\nGetoptLong.new(["--n", GetoptLong::REQUIRED_ARGUMENT]).each do |name, given|\n x = given\nend';
  expect(ranBy(options)).toEqual(['app 2']);
});

test('reads a host name back', () => {
  const machines = `%w[a b].each do |name|
    config.vm.define name do |node|
      node.vm.hostname = name
      node.vm.provision "shell", inline: "app #{node.vm.hostname}" if node.vm.hostname == "b"
    end
  end`;
  expect(ranBy('', machines)).toEqual(['app b']);
});

test('keeps a script whose indent is stripped', () => {
  expect(ranBy('', `config.vm.provision "shell", inline: <<-SH.gsub(/^ +/, '')\n  app #{rand}\nSH`)).toEqual(['app ?']);
});

test.each([
  'x = rand.to_s.upcase',
  'x = ENV["NOT_SET"].to_i',
  'x = ["a", rand].index("b")',
  'x = File.exist?("key") ? File.read("key") : "none"',
  'own = File.exist?("own.yml") ? YAML.load_file("own.yml") : {}\nx = own["token"]',
  'def pick(all)\n all.each { |i| return i if rand > i }\n 0\nend\nx = pick([1, 2])',
])('leaves %j unknown', (program) => {
  expect(ranBy(program)).toEqual(['app ?']);
});
