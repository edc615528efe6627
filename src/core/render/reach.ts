import { groupBy } from '../evidence/group-by.ts';
import type { ReachReport } from '../promised.ts';
import { capitalise } from '../text/phrases.ts';
import { stepLabel, whereToRun } from './labels.ts';
import { Page, type TextOptions } from './text.ts';

const MARKS = {
  open: ['✔', 'green'],
  passed: ['✔', 'green'],
  slow: ['!', 'yellow'],
  lossy: ['!', 'yellow'],
  stopped: ['✖', 'red'],
  unknown: ['?', 'yellow'],
} as const;

export function renderReach(report: ReachReport, options: TextOptions): string {
  const { verdict, summary, cause, steps, nextChecks, fixes, gaps } = report;
  const page = new Page(options);
  const trouble = verdict === 'open' ? steps.find((step) => step.trouble)?.trouble : undefined;
  const [mark, colour] = MARKS[trouble ?? verdict];
  const tone = page.paint[colour];
  page.paragraph(
    `${mark} `,
    summary,
    [verdict, cause].filter(Boolean).join(' · '),
    (row) => page.paint.bold(tone(row)),
    tone,
  );
  const width = Math.min(26, Math.max(...steps.map((step) => stepLabel(step).length)));
  for (const [leg, own] of groupBy(steps, (step) => step.leg)) {
    page.heading(leg);
    for (const step of own) {
      const state = step.trouble ?? step.state;
      const [sign, paint] = MARKS[state];
      const lead = `    ${sign} ${state.padEnd(7)}  ${stepLabel(step).padEnd(width)}  `;
      page.paragraph(
        lead,
        step.text,
        options.verbose || state !== 'passed' ? step.source : '',
        state === 'passed' ? undefined : page.paint[paint],
      );
    }
  }
  for (const check of nextChecks) {
    page.heading(`To decide, run${whereToRun(check)}`);
    page.command(check.command);
    page.paragraph('    ', `It shows ${check.decides}.`);
  }
  if (fixes.length > 0) page.heading('Fix');
  for (const { text, command } of fixes) {
    page.paragraph('    ', text);
    if (command) page.command(command);
  }
  if (gaps.length > 0) page.heading('Not read');
  for (const { what, why } of gaps) page.paragraph('    ', `${capitalise(what)}: ${why}`);
  return `${page.lines.join('\n')}\n`;
}
