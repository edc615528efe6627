import type { JSX } from 'preact';
import { groupBy } from '../../evidence/group-by.ts';
import type { ReachStep } from '../../promised.ts';
import { layerName, stepLabel } from '../labels.ts';
import { Cited } from './cited.tsx';

const MARKS = { passed: '✔', slow: '!', lossy: '!', stopped: '✖', unknown: '?' };
const stateOf = ({ trouble, state }: ReachStep): keyof typeof MARKS => trouble ?? state;

function placeOf({ layer, node, isBack }: ReachStep): string {
  if (layer === 'network') return 'between the nodes';
  if (layer === 'mtu' || layer === 'test') return 'end to end';
  return `${node ?? 'the cluster'}${isBack ? ', on the way back' : ''}`;
}

/** Steps that follow each other in one place share a box. */
function stretchesOf(steps: readonly ReachStep[]): ReachStep[][] {
  const starts = steps.flatMap((step, index) =>
    index === 0 || placeOf(step) !== placeOf(steps[index - 1] ?? step) ? index : [],
  );
  return starts.map((start, index) => steps.slice(start, starts[index + 1]));
}

function Step({ step }: { step: ReachStep }): JSX.Element {
  const text = `${MARKS[stateOf(step)]} ${stepLabel(step)}: ${step.text}`;
  return <li class={stateOf(step)}>{step.source ? <Cited text={text} source={step.source} /> : text}</li>;
}

function Leg({ name, steps }: { name: string; steps: ReachStep[] }): JSX.Element {
  const telling = steps.filter((step) => step.state === 'stopped' || step.trouble);
  return (
    <figure class="way">
      <figcaption>{name}</figcaption>
      <ol class="stretches">
        {stretchesOf(steps).map((stretch) => (
          <li>
            <small>{stretch[0] && placeOf(stretch[0])}</small>
            {stretch.map((step) => (
              <span class={stateOf(step)} title={`${stateOf(step)}: ${step.text}`}>
                {MARKS[stateOf(step)]} {layerName(step)}
              </span>
            ))}
          </li>
        ))}
      </ol>
      <ul class="steps">
        {telling.map((step) => (
          <Step step={step} />
        ))}
      </ul>
      <details>
        <summary>Every step ({steps.length})</summary>
        <ul class="steps">
          {steps.map((step) => (
            <Step step={step} />
          ))}
        </ul>
      </details>
    </figure>
  );
}

/** The way of a connection, with a box for each node that it crosses. */
export function Way({ steps }: { steps: readonly ReachStep[] }): JSX.Element {
  return (
    <section aria-label="The way of the connection">
      <h3>The way of the connection</h3>
      {[...groupBy(steps, ({ leg }) => leg)].map(([name, own]) => (
        <Leg name={name} steps={own} />
      ))}
    </section>
  );
}
