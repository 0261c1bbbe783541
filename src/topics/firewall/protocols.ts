import { joinedWords, programOf } from '../../artifacts/command.js';
import type { Mistake } from '../../artifacts/slip.js';
import { clusters } from '../../installers/index.js';
import type { Model } from '../../link/model.js';
import { groupBy } from '../../values/collections.js';
import { blockages } from './index.js';

const OPENS = /^(ufw .*\ballow |firewall-cmd .*--add-port|iptables .*INPUT .*-j ACCEPT)/;
const API_OVER_UDP = /\b6443\/udp|(?=.*\budp\b).*port 6443\b/;
/** It may let the API in: by its port, a range or a variable, or with no port at all. */
const MAY_OPEN_API = /^(?!.*\budp\b)(.*(\b6443\b|\d[:-]\d|\uE000)|(?!.*(port|\d\/tcp|allow \w+$)))/;

/** The API's port where a run opens it for UDP alone. That is of no use whatever else the firewall does. */
export function apiOpenedForUdp(model: Model): Mistake[] {
  const openings = model.artifacts.commands.filter(
    (command) =>
      /^(ufw|firewall-cmd|iptables)$/.test(programOf(command)) &&
      !command.placement.flow.isolated &&
      OPENS.test(joinedWords(command.argv)),
  );
  return [...groupBy(openings, ({ placement }) => placement.flow).values()].flatMap((inFlow) => {
    const opening = inFlow.find(({ argv }) => API_OVER_UDP.test(joinedWords(argv)));
    return !opening ||
      model.of(clusters).length === 0 ||
      inFlow.some(({ argv }) => MAY_OPEN_API.test(joinedWords(argv))) ||
      model.of(blockages).some(({ need }) => need.port === 6443)
      ? []
      : { at: opening.at, message: 'this opens 6443 for UDP alone, and the API server takes TCP' };
  });
}
