import { modelOf } from './lint.js';

/** A repository, or just the text of its one script. */
const artifactsOf = (files) => modelOf(typeof files === 'string' ? { 'run.sh': files } : files).artifacts;

/** The runs of the made-up program `app`, and of remote scripts. */
export const runsOf = (files) =>
  artifactsOf(files).commands.filter(({ argv, remote }) => remote || /(^|\/)app$/.test(argv[0].value));

/** The arguments of each run, with `|` between them. */
export const argumentsOf = (files) =>
  runsOf(files).map(({ argv }) =>
    argv
      .slice(1)
      .map((word) => word.display)
      .join('|'),
  );

/** Each content that a path of the machine may end up with, with `?` for a hole. */
export const contentsOf = (files, destination) =>
  artifactsOf(files)
    .files.filter((file) => file.destination === destination)
    .map(({ text }) => text.value.replaceAll('\uE000', '?'));
