import { requirementText } from '../../evidence/resource.ts';
import { checkFor } from '../../needs/needs.ts';
import { mentioning } from '../../observations/observation.ts';
import type { Cause } from '../shared/cause.ts';
import { absent, hints, notes, quoted, requires, seen, supports, unknown } from '../shared/clue.ts';
import { nameOf, workloadOf } from '../shared/names.ts';
import { valuesOnNodes } from './support/label-values.ts';
import { unmetSelector, unmetTerms } from './support/node-fit.ts';
import { specQuestion, UNPLACED, weigh } from './support/weigh.ts';

export const nodeAffinityMismatch: Cause = {
  id: 'node-affinity-mismatch',
  explains: UNPLACED,
  assess(symptom, evidence) {
    const weighed = weigh('labels', symptom, evidence);
    if (!weighed) return undefined;
    const { pod } = symptom;
    const name = nameOf(symptom, evidence);
    const nodes = evidence.list('Node').filter(({ labels }) => labels);
    const selected = nodes.filter((node) => Object.keys(unmetSelector(pod, node)).length === 0);
    const hasNoSelector = pod?.nodeSelector !== undefined && Object.keys(pod.nodeSelector).length === 0;
    const isSelectorCleared = hasNoSelector || (pod?.nodeSelector !== undefined && selected.length > 0);
    const terms = pod?.nodeAffinity;
    const [nearest] = (selected.length > 0 ? selected : nodes)
      .map((node) => ({ node, unmet: unmetTerms(terms, node) }))
      .sort((a, b) => a.unmet.length - b.unmet.length);
    const wanted = terms?.map((term) => term.map(requirementText).join(' and ')).join(', or ');
    const isMet = terms !== undefined && (terms.length === 0 || nearest?.unmet.length === 0);
    const quote = mentioning(symptom, 'mentions-affinity');
    return {
      summary: `No node meets the required node affinity of ${name}${wanted ? `: ${wanted}` : ''}`,
      locus: workloadOf(symptom, evidence),
      clues: [
        ...weighed.clues(isSelectorCleared),
        pod && isMet
          ? requires(
              absent(
                wanted ? `${nearest?.node.name} meets the affinity` : 'The pod has no required node affinity',
                pod,
              ),
            )
          : undefined,
        notes(
          pod &&
            isSelectorCleared &&
            !wanted &&
            seen(
              `${hasNoSelector ? 'The pod has no nodeSelector' : `${selected[0]?.name} meets its nodeSelector`}, which leaves its affinity`,
              pod,
              'nodeSelector',
            ),
        ),
        ...(nearest?.unmet ?? []).map(({ key }) => notes(valuesOnNodes(key, nodes))),
        notes(
          nearest &&
            wanted &&
            seen(
              `The nearest fit is ${nearest.node.name}, which fails ${nearest.unmet.map(requirementText).join(' and ')}`,
              nearest.node,
              'labels',
            ),
        ),
        hints(wanted ? pod && seen(`It requires ${wanted}`, pod, 'nodeAffinity') : quote && quoted(quote.line)),
        supports(!terms && unknown(specQuestion(symptom))),
      ],
      fixes: [
        {
          text: `Correct the required node affinity of ${name}, make it a preferred one, or add a node that meets it.`,
          command: terms ? undefined : checkFor(specQuestion(symptom)).command,
          risk: 'disruptive',
        },
      ],
    };
  },
};
