import { buildModel } from '../../engine/analyse.js';
import type { Reading } from '../../engine/reading.js';
import { Repository } from '../../source/repository.js';
import { baseName, folderOf, joinPath } from '../../text/paths.js';

const SAMPLE_MARK = /[._-](example|sample|dist|demo|template|default)(?=(\.\w+)?$)|^(example|sample)[._-]/i;
const SETTINGS =
  /\.tfvars$|(^|\.)env$|^(config|settings|vars|variables|cluster|nodes|servers|machines|vagrant)(\.(sh|rb|conf|cfg|ya?ml|json))?$/;
/** Inventories have their own way with samples. */
const OF_ANSIBLE = /(^|\/)(group_vars|host_vars|inventor(y|ies)|roles)\//;

/** The samples of settings files that are not committed, by the path of the copy that a user makes. */
function samplesIn({ repository, artifacts }: Reading): Map<string, string> {
  const samples = new Map<string, string>();
  for (const { path = '' } of artifacts.entries) {
    const name = baseName(path).replace(SAMPLE_MARK, '').replace(/^env$/, '.env');
    const copy = joinPath(folderOf(path), name);
    if (SAMPLE_MARK.test(baseName(path)) && SETTINGS.test(name) && !OF_ANSIBLE.test(path) && !repository.exists(copy))
      samples.set(copy, path);
  }
  return samples;
}

/** The repository after its user has copied `.env.example` and its like. A value's origin is the sample. No rule sees it. */
export function withSamplesCopied(model: Reading): Reading {
  const samples = samplesIn(model);
  if (samples.size === 0) return model;
  const { repository, artifacts, hints } = model;
  const entries = artifacts.entries.map(({ path = '', placement }) => ({ path, isolated: placement.flow.isolated }));
  const copied = new Repository({
    paths: [...repository.paths, ...samples.keys()],
    load: () => Buffer.alloc(0),
    decode: (path) => repository.read(samples.get(path) ?? path),
    isExecutable: (path) => repository.isExecutable(path),
    realPath: (path) => repository.realPath(path),
    submodules: repository.submodules,
  });
  const filled = buildModel(copied, { entries, hints });
  filled.journal.absorb(model.journal);
  return filled;
}
