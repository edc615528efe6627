import type { Evidence } from '../../evidence/evidence.ts';
import { refOf } from '../../evidence/resource.ts';
import { INSTALL_PLUGIN } from '../../messages/advice.ts';
import { observed } from '../../observations/observation.ts';
import { latestRefusal, type Reason } from '../../observations/scheduling.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import type { Cause, Hypothesis } from '../shared/cause.ts';
import { notes, proves, quoted, seen, supports, unknown, type Seen } from '../shared/clue.ts';
import { weighed } from '../shared/from-observation.ts';
import { nodeLocus } from '../shared/names.ts';
import { wordedBy } from '../shared/stated.ts';
import { failingAgents } from './support/agents.ts';
import { ON_A_NODE, stoppedBy } from './support/on-a-node.ts';

function emptyConfiguration({ node }: Symptom, evidence: Evidence): Seen | undefined {
  const directories = evidence.facts('directory', node).filter(({ path }) => path.endsWith('/net.d'));
  const [directory] = directories;
  const hasConfig = directories.some(({ names }) => names.some((name) => /\.(?:conf|conflist|json)$/.test(name)));
  return directory && !hasConfig ? seen(`${directory.path} holds no network configuration`, directory) : undefined;
}

/** A kubelet that is alive and calls its node not ready most often lacks a network plugin. */
function fromTaint(symptom: Symptom, evidence: Evidence): Hypothesis | undefined {
  const isExplained = evidence.list('Node').some(({ view }) => view !== 'row');
  const refusal = isExplained ? undefined : latestRefusal(symptom);
  const isUnready = ({ key = '', nodes }: Reason): boolean => /not.ready$/.test(key) && nodes === refusal?.total;
  const line = refusal?.reasons.some(isUnready) ? refusal.line : undefined;
  if (!line) return undefined;
  return {
    summary: 'No node is ready, most often because no network plugin is installed or running',
    locus: nodeLocus(symptom, evidence),
    clues: [
      supports(quoted(line)),
      proves(
        unknown({ need: 'list', kinds: 'nodes', show: 'describe', decides: "the kubelet's reason, under Conditions" }),
      ),
    ],
    fixes: INSTALL_PLUGIN,
  };
}

export const cniNotReady: Cause = {
  id: 'cni-not-ready',
  explains: [...ON_A_NODE, 'unscheduled'],
  assess(symptom, evidence) {
    if (symptom.kind === 'unscheduled') return fromTaint(symptom, evidence);
    // Calico's probe fails for a moment at each start. Once it waits for a BGP peer, that moment is over.
    const hasStarted = observed(symptom, 'bgp-down') !== undefined;
    const faults = stoppedBy(symptom, 'cni-fault')
      ? symptom.observations.filter(({ means, values }) => means === 'cni-fault' && !(hasStarted && values.isReadiness))
      : [];
    const fault = faults.find(({ values }) => !values.vague) ?? faults[0];
    if (!fault) return symptom.kind === 'fragment' ? fromTaint(symptom, evidence) : undefined;
    const { line } = fault;
    // The plugin ran and failed, for a reason that is cut off or that no row knows.
    const isVague = fault.values.vague !== undefined;
    const agent = evidence.memo(failingAgents).find(({ node }) => !node || !symptom.node || node === symptom.node);
    const isCondition = symptom.kind === 'node-trouble' && line.reason === 'KubeletNotReady';
    const decides = "whether the plugin's own pod exists and runs on that node";
    return {
      ...wordedBy(symptom, fault, evidence),
      locus: nodeLocus(symptom, evidence),
      blames: agent && refOf(agent),
      clues: [
        isVague ? notes(quoted(line)) : weighed(fault, isCondition && !agent),
        supports(agent && seen(`The plugin's own pod, ${agent.name}, is not ready`, agent)),
        agent
          ? undefined
          : proves(
              emptyConfiguration(symptom, evidence) ??
                unknown({
                  need: 'node-fact',
                  fact: 'cni-config',
                  node: symptom.node,
                  decides: 'whether the node has any network configuration',
                }),
            ),
        supports(!evidence.listing('Pod') && unknown({ need: 'neighbours', node: symptom.node, decides })),
      ],
    };
  },
};
