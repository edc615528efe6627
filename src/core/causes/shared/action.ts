import type { ProbeKind } from '../../evidence/pod.ts';
import type { Quantities, Ref } from '../../evidence/resource.ts';
import type { Connection } from '../../net/firewall/trace.ts';

/** A probe's fields as the API spells them. Those left out keep their values, and null removes a handler. */
export interface ProbePatch {
  httpGet?: { port?: number | string; path?: string; scheme?: string; host?: string } | null;
  tcpSocket?: { port: number | string } | null;
  grpc?: { port: number } | null;
  exec?: { command: string[] } | null;
  initialDelaySeconds?: number;
  timeoutSeconds?: number;
  periodSeconds?: number;
  failureThreshold?: number;
}

export interface ContainerPatch {
  livenessProbe?: ProbePatch;
  readinessProbe?: ProbePatch;
  startupProbe?: ProbePatch;
  resources?: { requests?: Quantities; limits?: Quantities };
}

/** Where in the template's container a new startup probe copies its handler from. */
export type HandlerSource = [probe: `${ProbeKind}Probe`, handler: 'httpGet' | 'tcpSocket' | 'grpc' | 'exec'];

/** A change that `podcause fix` can make. Data only: never a shell string. */
export type Action =
  | { type: 'replace-pod'; pod: Ref; uid?: string }
  | {
      type: 'patch-container';
      workload: Ref;
      container: string;
      patch: ContainerPatch;
      startupHandler?: HandlerSource;
      /** The evidence gives only a lower bound, so the values are a guess that may need raising. */
      trial?: boolean;
    }
  /** `to` is the ReplicaSet or ControllerRevision whose template is put back. */
  | { type: 'roll-back'; workload: Ref; to: Ref }
  | { type: 'allow-connection'; node?: string; connection: Connection }
  | { type: 'reserve-port'; node?: string; port: number }
  | {
      type: 'release-leases';
      node?: string;
      network: string;
      directory?: string;
      leases: { address: string; sandbox: string }[];
    };
