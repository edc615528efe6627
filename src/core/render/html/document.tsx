import type { JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { Report } from '../../engine/report.ts';
import type { ReachReport } from '../../promised.ts';
import { plural } from '../../text/phrases.ts';
import { ReachView } from './reach-view.tsx';
import { ReportView } from './report-view.tsx';
import styles from './report.css';

/** One file, with no script and nothing to fetch. */
function documentOf(title: string, subtitle: string, content: JSX.Element): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`podcause: ${title}`}</title>
        <style dangerouslySetInnerHTML={{ __html: styles }} />
      </head>
      <body class="saved">
        <header>
          <h1>podcause</h1>
          <p class="muted">{subtitle}</p>
        </header>
        <main>{content}</main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}

export function renderHtml(report: Report): string {
  const tally = plural(report.findings.length, 'finding');
  return documentOf(report.findings[0]?.summary ?? tally, tally, <ReportView report={report} />);
}

export function renderReachHtml(report: ReachReport): string {
  return documentOf(report.summary, 'reach', <ReachView report={report} />);
}
