import { UNSEEN_ENVIRONMENT, type Environment } from '../../artifacts/command.js';
import type { Placement } from '../../artifacts/placement.js';
import type { Text } from '../../text/text.js';
import { containerCommand, unknownText } from '../steps.js';
import type { Unwrapper } from '../unwrapper.js';

/** A runner also has the project's secrets, and whatever earlier steps left it. */
export const RUNNER_ENVIRONMENT: Environment = UNSEEN_ENVIRONMENT;

/** Each job starts afresh, at the top of the repository, in its image if it has one. */
export function startJob(image: Text | undefined, outer: Placement, unwrapper: Unwrapper): Placement {
  const placement = { ...outer, flow: { ...outer.flow }, cwd: '' };
  if (image) {
    const args = [unknownText('(steps)', 'replaced by the steps of the job', image.at)];
    unwrapper.run(containerCommand({ image, entrypoint: [], args, env: RUNNER_ENVIRONMENT }, image.at, placement));
  }
  return placement;
}
