import type { ComponentChildren, JSX } from 'preact';
import { changeText } from '../../changes/change.ts';
import { fieldText } from '../../changes/fields.ts';
import type { Finding } from '../../engine/report.ts';
import { fixHeading, undoLead } from '../labels.ts';
import { Budget } from './budget.tsx';
import { CheckView, Cited, CommandLine } from './cited.tsx';
import { Fallout } from './fallout.tsx';
import { PacketPath } from './packet-path.tsx';
import { SeriesChart } from './series-chart.tsx';
import { Timeline } from './timeline.tsx';
import { Way } from './way.tsx';

export function Part({ title, items }: { title: string; items: ComponentChildren[] }): JSX.Element | null {
  if (items.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <ul class="items">
        {items.map((item) => (
          <li>{item}</li>
        ))}
      </ul>
    </section>
  );
}

function Verdict({ cause, confidence }: Pick<Finding, 'cause' | 'confidence'>): JSX.Element {
  return (
    <div class="verdict">
      <span class={`badge ${confidence}`}>{confidence}</span> <code>{cause}</code>
    </div>
  );
}

export function FindingCard({ finding }: { finding: Finding }): JSX.Element {
  const {
    evidence,
    alternatives,
    ruledOut,
    nextChecks,
    fixes,
    rollout,
    affected,
    subject,
    exhibits: { timeline = [], budget, path, way } = {},
  } = finding;
  const cited = (against: boolean): JSX.Element[] =>
    evidence
      .filter((item) => (item.against ?? false) === against)
      .map(({ text, source, chart, query }) => (
        <>
          <Cited text={text} source={source} />
          {chart && <SeriesChart chart={chart} label={text} changes={finding.changes ?? []} />}
          {query && <code class="query">{query}</code>}
        </>
      ));
  return (
    <article class={`finding ${finding.confidence}`}>
      <Verdict cause={finding.cause} confidence={finding.confidence} />
      <h2>{finding.summary}</h2>
      {affected.some(({ name }) => name !== subject.name) && <Fallout finding={finding} />}
      <Part title="Why" items={cited(false)} />
      <Part title="Against it" items={cited(true)} />
      <Part
        title="What changed"
        items={(finding.changes ?? []).map((change) => (
          <>
            <Cited text={changeText(change)} source={change.source} />
            <ul>
              {change.fields.map((field) => (
                <li>{fieldText(field)}</li>
              ))}
            </ul>
          </>
        ))}
      />
      {way && <Way steps={way} />}
      {path && <PacketPath path={path} />}
      <Part
        title="It could also be"
        items={alternatives.map(({ cause, confidence, reason }) => (
          <div class="rival">
            <Verdict cause={cause} confidence={confidence} />
            {reason}
          </div>
        ))}
      />
      <Part
        title="To decide"
        items={nextChecks.map((check) => (
          <CheckView key={check.command} check={check} />
        ))}
      />
      <Part
        title={fixHeading(finding)}
        items={fixes.map(({ text, command, risk }) => (
          <>
            <p>
              {text} {risk !== 'safe' && <span class="badge">{risk}</span>}
            </p>
            {command && <CommandLine command={command} />}
          </>
        ))}
      />
      {rollout && (
        <Part
          title="To take it back"
          items={[
            <>
              <p>{undoLead(rollout)}</p>
              <CommandLine command={rollout.undo} />
            </>,
          ]}
        />
      )}
      {budget && <Budget budget={budget} />}
      {timeline.length > 1 && <Timeline moments={timeline} />}
      {ruledOut.length > 0 && (
        <details>
          <summary>Ruled out ({ruledOut.length})</summary>
          {ruledOut.map(({ cause, reason }) => (
            <p>
              <code>{cause}</code> {reason}
            </p>
          ))}
        </details>
      )}
    </article>
  );
}
