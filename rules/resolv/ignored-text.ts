import { defineRule } from '../../src/engine/rule.js';
import { linesOf, parseNameserver, resolvConfs } from '../../src/subjects.js';
import { didYouMean, nearest } from '../../src/text/wording.js';

const KEYWORDS = ['nameserver', 'search', 'domain', 'options', 'sortlist'];

export default defineRule({
  id: 'resolv/ignored-text',
  level: 'warning',
  summary: 'a part of a resolv.conf is silently ignored',
  details:
    "Resolvers skip what they do not understand: a second address on a line, a misspelt keyword, and all `search` lines but the last. glibc also loses a line that is indented or starts with a byte order mark, and a nameserver that ends in CRLF; those are reported only for the node's own file.",
  symptom: 'A server or a search domain is not used, and nothing is logged.',
  remedy:
    'Start each line with its keyword in lower case, give each address a line, keep one `search` line, and save the file with LF and no byte order mark.',
  evidence: ['kubernetes/kubernetes pkg/kubelet/network/dns/dns.go', 'glibc resolv/res_init.c'],
  on: resolvConfs,
  check(file, { report }) {
    const { form, hasCrlf, path, content } = file.text.at.file;
    for (const {
      keyword,
      values: [, second],
      indent,
    } of file.lines) {
      const isKeyword = KEYWORDS.includes(keyword.value);
      const meant = isKeyword ? undefined : nearest(keyword.value.replace(/[:=].*/, ':'), KEYWORDS);
      if (meant) report({ at: keyword, message: `\`${keyword.display}\` is no keyword${didYouMean(meant)}` });
      if (keyword.value === 'nameserver' && second && parseNameserver(second.value)) {
        report({ at: second, message: `only the first address of a line is read, so ${second.value} is never asked` });
      }
      if (isKeyword && indent.length > 0 && file.reader === 'libc' && !file.isExcerpt) {
        report({ at: keyword, message: 'glibc skips this line, because it is indented' });
      }
    }
    const [first] = file.lines;
    const [server] = linesOf(file, 'nameserver');
    if (file.isWholeFile && form.hasBom && first?.keyword.at.start === 0) {
      report({
        at: first.keyword,
        aspect: 'mark',
        message: 'the byte order mark in front of this line hides its keyword',
      });
    }
    // Jinja writes LF whatever the template has, and a last line may have no line end.
    const keepsReturn = hasCrlf && !path.endsWith('.j2') && content.includes('\n', server?.keyword.at.start);
    if (file.isWholeFile && keepsReturn && server && file.reader === 'libc') {
      report({
        at: server.keyword,
        aspect: 'line ends',
        message: 'the file has CRLF line ends, so glibc drops its nameservers',
      });
    }
    const searches = linesOf(file, 'search');
    for (const { keyword } of searches.slice(0, -1)) {
      report({
        at: keyword,
        message: 'a later `search` line replaces this one',
        related: [{ at: searches.at(-1)?.keyword, message: 'only this one counts' }],
      });
    }
  },
});
