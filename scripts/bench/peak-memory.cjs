// Preloaded into the process that is measured. On Linux, `maxRSS` would start from the size of the parent process.
const { existsSync, readFileSync, writeSync } = require('node:fs');

const STATUS = '/proc/self/status';

process.on('exit', () => {
  const ownPeak = existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'))?.[1] : undefined;
  writeSync(3, String(ownPeak ?? process.resourceUsage().maxRSS));
});
