import { defineRule } from '../../src/engine/rule.js';
import { nodeHosts, programOf, stateOf, wordsOf } from '../../src/subjects.js';
import { lineAt } from '../../src/text/span.js';

const MOVED_CMDLINE = /raspios.*(bookworm|trixie)/;

export default defineRule({
  id: 'host/memory-cgroup-off',
  level: 'warning',
  summary: 'the memory cgroup stays off on a Raspberry Pi',
  details:
    'Raspberry Pi OS needs `cgroup_enable=memory` on the kernel command line. Only the first line of cmdline.txt is read, and from bookworm the file is in /boot/firmware. An append that starts with a space is taken to continue a file without a final newline. The old path is reported only where a step names such an image. On a real node the rule reads whether the controller is on.',
  symptom: 'k3s exits with "failed to find memory cgroup".',
  remedy:
    'Add `cgroup_memory=1 cgroup_enable=memory` to the end of the first line of the cmdline.txt that the system reads, and reboot.',
  errors: [/failed to find memory cgroup/i, /missing required cgroups: memory/],
  evidence: ['https://github.com/k3s-io/k3s/issues/3283', 'https://github.com/k3s-io/k3s/issues/8890'],

  on: nodeHosts,
  check({ host }, { need, report }) {
    if (host.observed) {
      const { now } = stateOf(host, 'cgroup:memory');
      if (need(now) === 'off')
        report({ at: now, level: 'error', message: 'the memory cgroup is off, and the kubelet needs it' });
      return;
    }
    const edits = host
      .steps(/cmdline\.txt/)
      .filter(({ event, relation }) => event.kind !== 'opaque' && relation !== 'nearby')
      .map(({ event }) => event)
      .filter((event) => /cgroup_(enable=)?memory/.test(wordsOf(event)));
    const changes = edits.filter(
      (event) => event.kind === 'write' || (event.kind === 'command' && programOf(event.command) === 'sed'),
    );
    const [first] = changes;
    if (
      first &&
      host.names(MOVED_CMDLINE) &&
      !host.mayTouch(/firmware|bullseye|buster/) &&
      wordsOf(first).includes('/boot/cmdline.txt')
    ) {
      report({
        at: first.at,
        message: 'this image reads /boot/firmware/cmdline.txt, so the change to /boot/cmdline.txt has no effect',
      });
      return;
    }
    // An append starts a new line, unless the file lacks its final newline, as the one that Raspberry Pi Imager leaves does, or a step takes that off.
    if (host.names(/\btr (-d )?["']?\\n|\btruncate -s ?-1\b/)) return;
    for (const event of changes) {
      const isByTask =
        event.kind === 'command' &&
        event.command.argv.some(({ value }) => /^\$ ?a[\\ ].*cgroup_|\/c\\ ?cgroup_/.test(value));
      const line =
        event.kind === 'write' && !event.file?.history?.some((step) => programOf(step) === 'sed')
          ? event.file?.text.match(/^.+\n\s*(.*cgroup_enable=memory.*)/)?.groups[1]
          : undefined;
      // One that starts with a space is written for such a file.
      if (isByTask || (line && !/["'] +cgroup_/.test(lineAt(line.at))))
        report({
          at: line ?? event.at,
          message: 'this adds the cgroup options as a second line of cmdline.txt, and only the first is read',
        });
    }
  },
});
