/** Whether the first line that says anything is YAML rather than INI. */
export function looksLikeYaml(content: string): boolean {
  // A `---` above INI is a slip in an INI file.
  const [line = ''] = /^[ \t]*[^\s#;].*/m.exec(content.replace(/^---\s*\n(?=\[[\w:-]+\])/, '')) ?? [];
  return /^\s*(---|\{\s*("|$)|["']?[\w.-]+["']?:(\s|$))/.test(line);
}
