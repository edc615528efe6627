import type { Action } from '../causes/shared/action.ts';
import type { Remedy } from '../causes/shared/cause.ts';
import type { Chart, Exhibits } from '../causes/shared/exhibits.ts';
import type * as Promised from '../promised.ts';

export type { Affected, Confidence } from '../promised.ts';

export interface Rollout extends Promised.Rollout {
  /** What to know before running a manager's command. */
  how?: string;
  /** Set if the earlier revision was seen to work. */
  action?: Extract<Action, { type: 'roll-back' }>;
}

/** A finding with what only podcause itself uses. */
export interface Finding extends Promised.Finding {
  evidence: (Promised.Finding['evidence'][number] & { chart?: Chart })[];
  fixes: Remedy[];
  /** Only its series show the fault. */
  staysReady?: true;
  rollout?: Rollout;
  /** Stays the same while the fault lasts. */
  key?: string;
  exhibits?: Exhibits;
  /** The rule that put its cause above the first rival. */
  rankedBy?: string;
}

export interface Report extends Promised.Report {
  findings: Finding[];
  risks: Finding[];
  recovered: Finding[];
}
