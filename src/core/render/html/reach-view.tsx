import type { JSX } from 'preact';
import type { ReachReport } from '../../promised.ts';
import { capitalise } from '../../text/phrases.ts';
import { CheckView, CommandLine } from './cited.tsx';
import { Part } from './finding-card.tsx';
import { Way } from './way.tsx';

const TONES = { open: 'open', stopped: 'confirmed', unknown: 'likely' };

export function ReachView({ report }: { report: ReachReport }): JSX.Element {
  const { verdict, cause, summary, steps, nextChecks, fixes, gaps } = report;
  return (
    <article class={`finding ${TONES[verdict]}`}>
      <div class="verdict">
        <span class={`badge ${TONES[verdict]}`}>{verdict}</span> {cause && <code>{cause}</code>}
      </div>
      <h2>{summary}</h2>
      <Way steps={steps} />
      <Part
        title="To decide"
        items={nextChecks.map((check) => (
          <CheckView check={check} />
        ))}
      />
      <Part
        title="Fix"
        items={fixes.map(({ text, command }) => (
          <>
            <p>{text}</p>
            {command && <CommandLine command={command} />}
          </>
        ))}
      />
      <Part title="Not read" items={gaps.map(({ what, why }) => `${capitalise(what)}: ${why}`)} />
    </article>
  );
}
