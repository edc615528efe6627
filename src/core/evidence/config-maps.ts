import type { Pod } from './pod.ts';

/** The names of the ConfigMaps that a pod reads. */
export function configMapsOf({ containers, volumes = [] }: Pod): string[] {
  const refs = [
    ...containers.flatMap(({ env = [], envFrom = [] }) => [...env.flatMap(({ from }) => from ?? []), ...envFrom]),
    ...volumes.flatMap(({ config = [] }) => config),
  ];
  const names = refs.filter(({ kind }) => kind === 'ConfigMap').map(({ name }) => name);
  return [...new Set(names)].filter((name) => !isAuthority(name));
}

/** Every pod mounts the cluster's certificate authority. */
export const isAuthority = (name: string): boolean =>
  name === 'kube-root-ca.crt' || name === 'openshift-service-ca.crt';
