import { labelsText } from '../../evidence/resource.ts';
import { sh } from '../../text/shell.ts';
import type { Cause } from '../shared/cause.ts';
import { UNBOUND } from './support/binding.ts';
import { assessMismatch, remakeClaim } from './support/mismatch.ts';

export const pvcSelectorMismatch: Cause = {
  id: 'pvc-selector-mismatch',
  explains: UNBOUND,
  assess: assessMismatch({
    field: 'selector',
    fault: 'lacks the labels that the claim selects',

    // People label a volume in order to select it. `type: local` is only copied from the tutorial.
    suits: ({ labels = {} }) => !/^(?:type=local)?$/.test(labelsText(labels)),
    fixes(unbound) {
      const wanted = labelsText(unbound.claim?.selector?.matchLabels ?? {});
      const volume = unbound.nearest?.volume.name;
      const remake = remakeClaim(
        unbound,
        'with the right selector, or with none if a provisioner is to make the volume',
      );
      if (!wanted || !volume) return [remake];
      const command = sh`kubectl label pv ${volume} ${wanted.split(',')} --overwrite`;
      return [{ text: 'Label the volume, if it is the one that was meant.', command, risk: 'disruptive' }, remake];
    },
  }),
};
