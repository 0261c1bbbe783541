import { INHERITED_ENVIRONMENT } from '../artifacts/command.js';
import { aloneIn } from '../artifacts/placement.js';
import type { Carrier } from './carrier.js';
import { MENTIONS_INSTALLER } from './shell/installers.js';

const NOTE_NAME = /(^|\/)[a-z][\w-]*$|\.txt$/;
const OUTPUT_NAME = /(^|[^a-z])(logs?|out(put)?|history|justfile)([^a-z]|$)/i;
const COMMAND_LINE = /^(sudo|export|curl|wget|k3s|k3sup|kubeadm|[A-Z][A-Z\d_]*=\S*) /m;

/** Reads commands that are kept in a plain text file for pasting. Each paragraph is judged alone, like a code block. */
export const notesCarrier: Carrier = {
  name: 'plain text',
  file({ path, text, placement: { flow } }, unwrapper) {
    if (path !== flow.entry.path || !NOTE_NAME.test(path) || OUTPUT_NAME.test(path)) return false;
    if (text.value.startsWith('#!') || !MENTIONS_INSTALLER.test(text.value)) return false;
    for (const paragraph of text.split(/\n[ \t]*\n/)) {
      const start = paragraph.value.search(COMMAND_LINE);
      if (start === -1 || !MENTIONS_INSTALLER.test(paragraph.value)) continue;
      const placement = aloneIn(flow);
      unwrapper.execute({ text: paragraph.slice(start), placement, env: INHERITED_ENVIRONMENT });
    }
    return true;
  },
};
