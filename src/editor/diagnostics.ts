import { pathToFileURL } from 'node:url';
import {
  CodeActionKind,
  DiagnosticSeverity,
  type CodeAction,
  type Diagnostic,
  type TextEdit,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Message } from '../api.js';
import { UNUSED_SUPPRESSION } from '../engine/catalogue.js';
import { printable } from '../report/escape.js';
import { isMarkdown } from '../text/paths.js';
import type { SourceFile } from '../text/source-file.js';
import { statementStart } from './cursor.js';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** `uriOf` gives the name under which the editor knows a path. */
export function toDiagnostic(message: Message, uriOf = (path: string) => pathToFileURL(path).href): Diagnostic {
  const { line, column, endLine, endColumn } = message;
  return {
    range: { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } },
    severity: SEVERITIES[message.level],
    code: message.ruleId,
    source: 'preflint',
    message: [message.message, `Symptom: ${message.symptom}`, `Remedy: ${message.remedy}`].map(printable).join('\n'),
    relatedInformation: message.related.map((place) => {
      const start = { line: place.line - 1, character: place.column - 1 };
      return {
        location: { uri: uriOf(place.filePath), range: { start, end: start } },
        message: printable(place.message),
      };
    }),
  };
}

/** The repair of a finding, if it has one, and the comment that silences it. */
export function actionsFor(message: Message, document: TextDocument, file: SourceFile): CodeAction[] {
  const action = (title: string, edit: TextEdit, isPreferred: boolean): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    isPreferred,
    diagnostics: [toDiagnostic(message)],
    edit: { changes: { [document.uri]: [edit] } },
  });
  const { fix, ruleId } = message;
  const repair = fix && {
    range: { start: document.positionAt(fix.range[0]), end: document.positionAt(fix.range[1]) },
    newText: fix.text,
  };
  const comment = disabling(message, file);
  return [
    ...(repair ? [action(`Fix ${ruleId}`, repair, true)] : []),
    ...(comment ? [action(`Disable ${ruleId} for this line`, comment, false)] : []),
  ];
}

/** JSON has no comments, and a first line such as `#!/bin/sh` or `#cloud-config` must stay first. */
function disabling({ ruleId, line }: Message, file: SourceFile): TextEdit | undefined {
  const first = statementStart(file, line);
  const text = file.lineText(first);
  if (file.path.endsWith('.json') || ruleId === UNUSED_SUPPRESSION.id || (first === 1 && text.startsWith('#')))
    return undefined;
  const directive = `preflint-disable-next-line ${ruleId}`;
  const comment = isMarkdown(file.path) ? `<!-- ${directive} -->` : `# ${directive}`;
  const start = { line: first - 1, character: 0 };
  return {
    range: { start, end: start },
    newText: `${/^\s*/.exec(text)?.[0] ?? ''}${comment}${file.hasCrlf ? '\r\n' : '\n'}`,
  };
}
