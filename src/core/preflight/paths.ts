import type { Ref } from '../evidence/resource.ts';
import { familyOf } from '../net/address.ts';
import { CLUSTER_PORTS, type ClusterPort } from '../net/cluster-ports.ts';
import { mainAddress, networkAround, podRangeOf } from '../net/firewall/neighbours.ts';
import type { NodeNetwork } from '../net/firewall/network.ts';
import { probePaths } from '../net/firewall/probes.ts';
import { LOOPBACK } from '../net/firewall/routing.ts';
import { ELSEWHERE, type Connection } from '../net/firewall/trace.ts';
import { tunnelsOn } from '../net/tunnels.ts';
import { isLoopback } from '../text/addresses.ts';
import type { Concern, Scene } from './concern.ts';
import { hasComponent, listenersOn } from './scene.ts';

/** A connection that must get through a node's firewall. */
export interface Path {
  connection: Connection;
  /** "the liveness probe of web", "etcd". */
  name: string;
  /** False if the node may turn out not to need it. */
  isNeeded: boolean;
  isProbe: boolean;
  probe?: Concern['probe'];
  owner?: Ref;
}

/** Stands for the node's address where the evidence does not give it. It is reserved for documentation. */
export const SOME_ADDRESS = '192.0.2.1';
const COMMON_OVERLAYS = new Set([8472, 4789]);

function hasPeers({ evidence, node, role }: Scene): boolean {
  const tunnels = CLUSTER_PORTS.flatMap(({ usedBy }) => usedBy ?? []);
  const routes = evidence.facts('routes', node).flatMap((table) => table.routes);
  const isRoutedToPeer = routes.some(({ via, device = '' }) => via && tunnels.some((tunnel) => tunnel.test(device)));
  return role === 'worker' || evidence.list('Node').length > 1 || isRoutedToPeer;
}

/** Whether a pod network's port is in use. Missing while the node has no pod network yet. */
function usesPort({ evidence, node }: Scene, { usedBy, port }: ClusterPort): boolean | undefined {
  const plugins = evidence.facts('cniConfig', node).flatMap((config) => config.plugins);
  const devices = evidence.facts('links', node).flatMap(({ links }) => links.map(({ name }) => name));
  // A plugin may be set up without its tunnel, so its name counts only until its interfaces exist.
  const hasInterfaces = devices.some((name) => /^(?:cni\d|cali|flannel|cilium|weave)/.test(name));
  if ([...devices, ...(hasInterfaces ? [] : plugins)].some((name) => usedBy?.test(name))) return true;
  return plugins.length > 0 || hasInterfaces || !COMMON_OVERLAYS.has(port) ? false : undefined;
}

const MOST_PEERS = 50;

/** A VXLAN device shows its own port and peers, so each is traced both ways. */
function tunnelPaths({ evidence, node }: Scene, own: string): Path[] {
  const entries = evidence.facts('tunnelPeers', node).flatMap(({ peers }) => peers);
  return tunnelsOn(evidence, node).flatMap(({ link: { name, vxlan } }) => {
    if (!vxlan) return [];
    const { port, local = own } = vxlan;
    const peers = [...new Set(entries.filter(({ device }) => device === name).map(({ address }) => address))];
    return peers
      .slice(0, MOST_PEERS)
      .flatMap((peer) => [
        { from: peer, to: local },
        { from: local, to: peer },
      ])
      .map((ends) => ({
        connection: { ...ends, port, protocol: 'udp', isOneWay: true },
        name: 'the VXLAN overlay',
        isNeeded: true,
        isProbe: false,
      }));
  });
}

function clusterPaths(scene: Scene, own: string, peers: string, pods: string | undefined): Path[] {
  const isShared = hasPeers(scene);
  return CLUSTER_PORTS.flatMap((known) => {
    const { port, protocol, name, component, clients, loopback } = known;
    const isUsed = component ? hasComponent(scene, component, port) : usesPort(scene, known);
    if (isUsed === false) return [];
    const path = (from: string | undefined, to: string, isNeeded = true): Path => ({
      connection: { from, to, port, protocol },
      name,
      isNeeded: isNeeded && isUsed === true,
      isProbe: clients.length === 0 && component !== 'kubelet',
    });
    const listeners = listenersOn(scene, port);
    const isPrivate = listeners.length > 0 && listeners.every(({ address }) => isLoopback(address));
    const isOpenTo = (who: 'nodes' | 'pods'): boolean => !isPrivate && clients.includes(who);
    // A lone etcd member is called by nobody else, however many workers there are.
    const needsPeers = isShared && component !== 'etcd';
    return [
      ...(loopback ? [path(undefined, LOOPBACK.ipv4)] : []),
      ...(component && component !== 'etcd' && isOpenTo('nodes')
        ? [path(undefined, own, component !== 'kubelet' || !isShared)]
        : []),
      ...(isOpenTo('nodes') ? [path(peers, own, needsPeers)] : []),
      ...(isOpenTo('pods') && pods ? [path(pods, own)] : []),
    ];
  });
}

function podProbes({ specs }: Scene, own: string, pods: string | undefined): Path[] {
  return specs.flatMap((spec) =>
    probePaths(spec, spec.hostNetwork ? own : (spec.ip ?? pods)).map(({ kind, connection }) => ({
      connection,
      name: `the ${kind} probe of ${spec.owner.name ?? 'a pod'}`,
      isNeeded: true,
      isProbe: true,
      probe: kind,
      owner: spec.owner,
    })),
  );
}

/** Every path that a node's firewall must leave open. */
export function pathsOf(scene: Scene, network: NodeNetwork): Path[] {
  const own = mainAddress(network) ?? SOME_ADDRESS;
  const peers = networkAround(network, own) ?? ELSEWHERE;
  const pods = podRangeOf(scene.evidence, scene.node, own);
  const asked = (scene.ports ?? []).flatMap((port) =>
    [
      { to: LOOPBACK[familyOf(own)], port },
      { from: peers, to: own, port },
    ].map((connection) => ({
      connection,
      name: `port ${port}`,
      isNeeded: false,
      isProbe: false,
    })),
  );
  const outward = pods && peers !== ELSEWHERE ? [{ from: pods, to: peers, port: 443 }] : [];
  const tunnels = tunnelPaths(scene, own);
  const isTraced = ({ connection }: Path): boolean =>
    tunnels.length > 0 && connection.protocol === 'udp' && COMMON_OVERLAYS.has(connection.port);
  return [
    ...podProbes(scene, own, pods),
    ...clusterPaths(scene, own, peers, pods).filter((path) => !isTraced(path)),
    ...tunnels,
    ...outward.map((connection) => ({
      connection,
      name: "pods' traffic to other hosts",
      isNeeded: false,
      isProbe: false,
    })),
    ...asked,
  ];
}
