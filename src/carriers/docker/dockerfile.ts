import { EMPTY_ENVIRONMENT, UNSEEN_ENVIRONMENT, withVariables, type Environment } from '../../artifacts/command.js';
import type { Placement } from '../../artifacts/placement.js';
import { findInRepository, resolveAgainst } from '../../artifacts/repository-path.js';
import { parseDockerfile, type Instruction } from '../../syntax/dockerfile.js';
import { splitWords } from '../../syntax/shell/words.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { Text } from '../../text/text.js';
import { getTexts } from '../../values/data.js';
import type { Carrier } from '../carrier.js';
import { copyInto } from '../copy.js';
import { containerCommand, unknownText, variableOf } from '../steps.js';
import type { Unwrapper } from '../unwrapper.js';
import { interpolate } from './interpolate.js';

const DOCKERFILE = /(^|\/)(Docker|Container)file(\.[\w-]+)?$|\.[Dd]ockerfile$/;

/** Reads each stage of a Dockerfile as a flow in its image. */
export const dockerfileCarrier: Carrier = {
  name: 'Dockerfile',
  file({ path, destination, text, placement }, unwrapper) {
    if (!DOCKERFILE.test(path ?? destination ?? '')) return false;
    let globals = EMPTY_ENVIRONMENT;
    let stage: Stage | undefined;
    for (const instruction of parseDockerfile(text).tree) {
      if (instruction.name === 'FROM') {
        stage?.start();
        stage = new Stage(instruction, globals, placement, unwrapper);
      } else if (stage) stage.follow(instruction);
      else if (instruction.name === 'ARG')
        globals = withVariables(globals, splitWords(instruction.rest).map(variableOf));
    }
    stage?.start();
    return true;
  },
};

function execForm(rest: Text): Text[] | undefined {
  const [list] = /^\[\s*["\]]/.test(rest.value) ? parseYaml(rest).tree : [];
  return list && getTexts(list);
}

class Stage {
  readonly #image: Text;
  #placement: Placement;
  // The base image has variables of its own, and more are given when it is run.
  #env: Environment = UNSEEN_ENVIRONMENT;
  readonly #startup = new Map<string, Instruction>();

  constructor(
    from: Instruction,
    readonly globals: Environment,
    outer: Placement,
    readonly unwrapper: Unwrapper,
  ) {
    this.#image = interpolate(from.rest.words()[0] ?? from.rest, globals.variables);
    this.#placement = { ...outer, flow: { ...outer.flow }, inContainer: true };
    // The image is in use, but nothing says yet how it is run.
    const args = [unknownText('(arguments)', 'given when the image is run', from.whole.at)];
    unwrapper.run(
      containerCommand({ image: this.#image, entrypoint: [], args, env: this.#env }, from.whole.at, this.#placement),
    );
  }

  follow(instruction: Instruction): void {
    const { name, rest } = instruction;
    if (name === 'ARG' || name === 'ENV') this.#set(name, splitWords(this.#expand(rest)));
    else if (name === 'WORKDIR')
      this.#placement = {
        ...this.#placement,
        cwd: resolveAgainst(this.#expand(rest).value, { ...this.#placement, cwd: this.#placement.cwd ?? '/' }),
      };
    else if (name === 'RUN') this.#run(instruction);
    else if (name === 'COPY' || name === 'ADD') this.#copy(instruction);
    else if (name === 'CMD' || name === 'ENTRYPOINT') this.#startup.set(name, instruction);
  }

  /** Runs what the image runs by default. */
  start(): void {
    const [entrypoint, command] = [this.#startup.get('ENTRYPOINT'), this.#startup.get('CMD')];
    const first = entrypoint ?? command;
    if (!first) return;
    const words = execForm(first.rest);
    const more = entrypoint ? command && execForm(command.rest) : [];
    const args = more ?? [unknownText('(arguments)', 'given when the image is run', first.whole.at)];
    if (!words) {
      this.#run(first);
      return;
    }
    // These are no programs, so they are meant for the entry point of the base image.
    const isArguments = !entrypoint && /^(-|(server|agent)$)/.test(words[0]?.value ?? '');
    const settings = isArguments ? { entrypoint: [], args: words } : { entrypoint: words, args };
    this.unwrapper.run(
      containerCommand({ ...settings, image: this.#image, env: this.#env }, first.whole.at, this.#placement),
    );
  }

  #expand(text: Text): Text {
    return interpolate(text, this.#env.variables);
  }

  #set(instruction: string, words: readonly Text[]): void {
    const [name, ...value] = words;
    const variables =
      instruction === 'ENV' && name && !name.value.includes('=')
        ? [{ name, value: Text.join(value, ' ', name.at) }]
        : words.map((word) => this.globals.variables.get(word.value) ?? variableOf(word));
    this.#env = withVariables(this.#env, variables);
  }

  #run({ rest, whole, heredoc }: Instruction): void {
    const [placement, env, argv] = [this.#placement, this.#env, execForm(rest)];
    const withBody = heredoc ? Text.concat([rest, '\n', heredoc.body, heredoc.delimiter]) : rest;
    const text = heredoc && /^<<\S+$/.test(rest.value) ? heredoc.body : withBody;
    if (argv?.length) this.unwrapper.run({ at: whole.at, argv, placement, env });
    else this.unwrapper.execute({ text, placement, env, onFailure: 'stops' });
  }

  #copy({ rest, flags, heredoc }: Instruction): void {
    const words = execForm(rest) ?? splitWords(this.#expand(rest));
    const target = words.pop()?.value;
    if (target === undefined || flags.includes('--from')) return;
    const context = { ...this.#placement, cwd: undefined, shares: undefined };
    if (heredoc) {
      const text = /<<-?["']/.test(rest.value) ? heredoc.body : this.#expand(heredoc.body);
      this.unwrapper.write({ text, placement: this.#placement, destination: target });
    }
    for (const source of words) {
      const path = findInRepository(this.unwrapper.workspace.repository, source.value, context);
      if (path !== undefined) this.#placement = copyInto({ path, target }, this.#placement, this.unwrapper);
    }
  }
}
