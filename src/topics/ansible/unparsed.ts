import { NODE_WORK } from '../../artifacts/names.js';
import { codeOf } from '../../artifacts/references.js';
import type { Model } from '../../link/model.js';
import { folderOf, isYamlName } from '../../text/paths.js';
import type { SourceFile } from '../../text/source-file.js';
import { isAboutCluster, NODE_NAME } from '../shell/node-plays.js';
import { buildingReviews } from './reviews.js';

const HOSTS = /^[ \t-]{0,10}hosts?:[ \t]*["']?([^\n#"']+)/gm;
const OF_A_ROLE = /(^|\/)(tasks|handlers)\/.+\.ya?ml$/;
const PLAY = /^[ \t]{0,8}(- +)?(hosts|(ansible\.builtin\.)?import_playbook):/m;
/** Settings have `hosts` and lists too, and start with a key that no play has. */
const STARTS_AS_SETTINGS = /^(?:(?:#.*|---.*| *)\n)*(?!(?:hosts|name|become|tasks|vars|gather_facts):)[a-z][\w.-]*:/i;

export function isPlaybookLike({ path, content }: SourceFile): boolean {
  return (
    isYamlName(path) &&
    /^ {0,2}- /m.test(content) &&
    PLAY.test(content) &&
    !/^(apiVersion|all):/m.test(content) &&
    !(STARTS_AS_SETTINGS.test(content) && !/^- +hosts:/m.test(content))
  );
}

/** A list of tasks, wherever it lies. */
export function isTaskListLike({ content }: SourceFile): boolean {
  return (
    /^- name:/m.test(content) &&
    /^ +(ansible\.builtin\.\w+|become|register|with_items|shell):/m.test(content) &&
    !/^[\w{]/m.test(content)
  );
}

/** The playbooks and task files of an install, by their words alone, since those that do not parse have no run. */
export function playbookPaths(model: Model): string[] {
  const building = model.of(buildingReviews).map(({ placement }) => placement.flow.entry);
  if (!model.of(isAboutCluster)) return building.map(({ path }) => path);
  const folders = new Set(building.map(({ path }) => folderOf(path)));
  const isOurs = (file: SourceFile): boolean => {
    const { path, content } = file;
    const patterns =
      /^(apiVersion|all):/m.test(content) || !/^[ \t]*(tasks|roles):/m.test(content)
        ? []
        : [...content.matchAll(HOSTS)].map(([, pattern = '']) => pattern.trim());
    if (patterns.length === 0 && !OF_A_ROLE.test(path) && !isTaskListLike(file)) return false;
    return (
      NODE_WORK.test(codeOf(content)) ||
      patterns.some((pattern) => NODE_NAME.test(pattern) || (pattern === 'all' && folders.has(folderOf(path))))
    );
  };
  const others = model.artifacts.entries.flatMap(({ path = '', text, placement }) =>
    isYamlName(path) && !placement.flow.isolated && isOurs(text.at.file) ? text.at.file : [],
  );
  return [...building, ...others].map(({ path }) => path);
}
