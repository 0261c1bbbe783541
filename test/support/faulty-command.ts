import unknownFlag from '../../rules/k3s/unknown-flag.js';

// The command, with one rule that has a bug.
Object.assign(unknownFlag, {
  check() {
    throw new TypeError('out of order');
  },
});

void import('../../src/cli/main.js');
