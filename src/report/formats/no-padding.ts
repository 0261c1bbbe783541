/**
 * The build gives vfile-reporter this in place of `string-width`. Its rows have source lines between them, so lining
 * up their columns only pushes rule ids off the screen, and measuring them takes seconds on a large report.
 */
export default function width(): number {
  return 0;
}
