import type { FileArtifact } from '../../artifacts/file.js';
import { maskTags, maskTemplates } from '../../syntax/template-mask.js';
import { isShellName } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { getOrCreate } from '../../values/collections.js';

const SHEBANG = /^#![^\n]{0,100}?[/ ](ba|da|a|k|z)?sh\b/;
/** Terraform's escape and directives. Its `${name}` reads as an unset variable, which is right as it is. */
const TERRAFORM = /\$\$\{|%\{~?\s*(if|for)\b/;
/** Jinja or Go tags, but not the `{{.Field}}` of a `--format` or `go-template` argument. */
const JINJA = /\{\{-? ?[A-Za-z_(][^{}\n]{0,200}\}\}|\{%-? (if|for|set) |\{\{-? \.Values\b/;
const ERB = /<%[-=]? [^\n]{0,200}%>/;

/** A program that is given a step's text in place of a shell, and reads another language. */
export function isOtherInterpreter(path: string): boolean {
  return /(^|[/\\])(powershell|pwsh|cmd|python[\d.]*|perl|ruby|node|expect|fish|t?csh)(\.exe)?$/i.test(path);
}

export function isShellScript(text: Text, names: readonly string[]): boolean {
  return text.value.startsWith('#!') ? SHEBANG.test(text.value) : names.some((name) => isShellName(name));
}

const masked = new WeakMap<Text, Text>();

/** The text of a script file, with the tags of a template that nothing rendered as holes. */
export function scriptText({ text }: FileArtifact): Text {
  return getOrCreate(masked, text, () => {
    if (TERRAFORM.test(text.value)) return maskTemplates(text).replaceAll(/\$(\$\{)/, ({ groups }) => groups[1] ?? '');
    return JINJA.test(text.value) || ERB.test(text.value) ? maskTags(text) : text;
  });
}
