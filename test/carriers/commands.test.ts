import { describe, expect, test } from 'vitest';
import { argumentsOf, contentsOf, runsOf } from '../support/commands.js';
import { modelOf } from '../support/lint.js';

const GET = 'curl -sfL https://get.k3s.io';

describe('a remote script', () => {
  test.each([
    [`${GET} | V=x sh -`, 'arrives'],
    [`export V=x; ${GET} | sh -`, 'arrives'],
    [`set -a; V=x; ${GET} | sh -`, 'arrives'],
    [`${GET} | env V=x sh`, 'arrives'],
    [`${GET} | sudo V=x sh -`, 'arrives'],
    [`export V=x; ${GET} | sudo -E sh -`, 'arrives'],
    [`export V=x; ${GET} | sudo --preserve-env=V sh -`, 'arrives'],
    [`sudo ${GET} | V=x sh -`, 'arrives'],
    [`V=x ${GET} | sh -`, 'other-command-in-pipeline'],
    [`V=x; ${GET} | sh -`, 'not-exported'],
    [`${GET} | V=x sudo sh -`, 'dropped-by-sudo'],
    [`export V=x; ${GET} | sudo sh -`, 'dropped-by-sudo'],
  ])('%s: the variable %s', (script, expected) => {
    const [{ env }] = runsOf(script);
    expect([...(env.variables.has('V') ? ['arrives'] : []), ...env.lost.map(({ why }) => why)]).toEqual([expected]);
  });

  test.each([
    [`${GET} | sh -s - a`, undefined],
    [`${GET} | sh -s -- a`, undefined],
    [`${GET} | bash -s a`, undefined],
    ['wget -qO- https://get.k3s.io | sh -s a', undefined],
    [`sh -c "$(${GET})" -- a`, undefined],
    [`bash <(${GET}) a`, undefined],
    [`${GET} -o /tmp/i; sudo sh /tmp/i a`, undefined],
    [`${GET} > k3s.sh; chmod +x k3s.sh; ./k3s.sh a`, undefined],
    [`${GET} | sh - a`, 'file'],
    [`${GET} | sh -s --a`, 'option'],
  ])('%s is refused as %s', (script, refused) => {
    const runs = runsOf(script).map(({ argv, remote }) => [remote.url.value, argv[1].value.at(-1), remote.refused?.as]);
    expect(runs).toEqual([['https://get.k3s.io', 'a', refused]]);
  });
});

test.each([
  ['sudo -u root nohup timeout -s KILL 5 env A=1 app a', undefined],
  ["su - root -c 'app a'", undefined],
  ['sudo bash <<EOF\napp a\nEOF', undefined],
  ['cat > /tmp/x.sh <<EOF\napp \\$1\nEOF\nbash /tmp/x.sh a', undefined],
  ['ssh -i key -o A=b root@10.0.0.1 "sudo app a"', '10.0.0.1'],
  ['ssh $SSH_OPTS n1 <<EOF\napp a\nEOF', 'n1'],
  ["multipass exec n1 -- sh -c 'app a'", 'n1'],
  ["vagrant ssh n1 -c 'app a'", 'n1'],
])('%s runs on %s', (script, machine) => {
  expect(argumentsOf(script)).toEqual(['a']);
  expect(runsOf(script)[0].placement.machine?.name.value).toBe(machine);
});

test.each([
  ['echo a > /etc/f; echo b | sudo tee -a /etc/f >/dev/null', ['a\nb\n']],
  ["sudo sh -c 'cat > /etc/f' <<EOF\na\nEOF", ['a\n']],
  ['{ echo a; printf "%s\\n" b c; } > /etc/f', ['a\nb\nc\n']],
  ['echo a >> /etc/f', ['?\na\n']],
  ['cp conf/f /etc/', ['k: NAME $V\n']],
  ['install -m 600 conf/* /etc/', ['k: NAME $V\n']],
  ['scp conf/f n1:/tmp; ssh n1 sudo mv /tmp/f /etc/f', ['k: NAME $V\n']],
  ['V=1 envsubst < conf/f > /etc/f', ['k: NAME 1\n']],
  ['cp conf/f /etc/f; sed -i.bak "s/NAME/$X/" /etc/f', ['k: ? $V\n']],
  ['printf "a: 1\\nport: 2\\n" > /etc/f; sed -i "s/port: $OLD/port: 3/" /etc/f', ['a: 1\n?\n']],
  ['printf "a: 1\\nport: 2\\n" > /etc/f; sed -i "s/$OLD/3/" /etc/f', ['?\n']],
  [
    'printf "a:\\n b: 1\\nc: 2\\n" > /etc/f; [ -f /x ] && sed -i "/b:/a\\ d: 3" /etc/f',
    ['a:\n b: 1\n ?\nc: 2\n', 'a:\n b: 1\n d: 3\nc: 2\n'],
  ],
  ['printf "a:\\n b: 1\\nc: 2\\n" > /etc/f; [ -f /x ] && sed -i /a:/d /etc/f', ['?\n', ' b: 1\nc: 2\n']],
  [`printf '# a\\n---\\nb\\n' | sed -n '/^---/,$p' > /etc/f`, ['---\nb\n']],
  [`printf 'x\\na\\nx\\nb\\nx\\n' | sed '/a/,/b/s/x/y/' > /etc/f`, ['x\na\ny\nb\nx\n']],
  [`printf 'a\\nb\\na\\nc\\n' | sed '/a/,/a/d' > /etc/f`, ['c\n']],
  [`printf 'a\\nb\\n' | sed '/a/,/b/c z' > /etc/f`, ['?\n']],
  [`echo "k: $X" | sed -n '/1/p' > /etc/f`, ['?\n']],
  ['cp conf/f /etc/f; sed -i 1,2d /etc/f', ['?\n']],
  ['cp conf/f /etc/f; yq -i .k=1 /etc/f', ['?\n']],
  ['ln -sf /run/f /etc/f', ['?\n']],
  ['generate | tee /etc/f', ['?\n']],
  ['echo a > /etc/f; if [ -f /x ]; then echo b >> /etc/f; fi; echo c >> /etc/f', ['a\n?\nc\n', 'a\nb\nc\n']],
  ['echo "k: a" > /etc/f; [ -f /x ] && sed -i s/a/b/ /etc/f', ['k: ?\n', 'k: b\n']],
  ['echo a > /etc/f; [ -f /x ] && echo b >> /etc/f; echo c > /etc/f', ['c\n']],
])('%s leaves %j', (script, expected) => {
  expect(contentsOf({ 'run.sh': script, 'conf/f': 'k: NAME $V\n' }, '/etc/f')).toEqual(expected);
});

test.each([
  ['kubectl apply -f pod.yaml; kubectl apply -f pod.yaml', ['NAME']],
  ['cat pod.yaml | wc -l', ['NAME']],
  ['sed s/NAME/a/ pod.yaml | sudo k3s kubectl apply -f -', ['a']],
  ['sed s/NAME/a/ pod.yaml > /tmp/p; kubectl -n x create -f /tmp/p', ['a']],
])('%s gives each manifest once', (script, names) => {
  const { manifests } = modelOf({
    'run.sh': script,
    'pod.yaml': 'apiVersion: v1\nkind: Pod\nmetadata:\n  name: NAME\n',
  }).artifacts;
  expect(manifests.map(({ name }) => name.value)).toEqual(names);
});

test.each([
  ["find . -type f -exec sed -i -e 's/NAME/a/; # why' {} \\;", ['a']],
  ["find bin -name '*.sh' -exec sed -i s/NAME/a/ {} +", ['a']],
  ["if [ -f /x ]; then find . -exec sed -i '' s/NAME/a/ {} +; fi", ['a']],
  ["find . -name '*.yaml' -exec sed -i s/NAME/a/ {} +", ['NAME']],
  ['find . -maxdepth 1 -exec sed -i s/NAME/a/ {} +', ['NAME']],
  ['find . -exec sed s/NAME/a/ {} +', ['NAME']],
])('a script runs as `%s` leaves it', (edit, expected) => {
  expect(argumentsOf({ 'run.sh': `${edit}\n./bin/step.sh\n`, 'bin/step.sh': 'app NAME\n' })).toEqual(expected);
});
