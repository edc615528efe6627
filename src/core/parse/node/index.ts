import type { Reader } from '../reader.ts';
import { cadvisorReader } from './cadvisor.ts';
import { kubeadmCertificateReader, opensslReader } from './certificates.ts';
import { bootReader, dateReader } from './clock.ts';
import { cniReader } from './cni.ts';
import { collectorGapReader } from './collector-gap.ts';
import { connectionTestReader } from './connection-tests.ts';
import { cniDirectoryReader, leaseListReader, leaseReader } from './leases.ts';
import { bridgePortReader, ifconfigReader, linkReader } from './links.ts';
import { loadedModulesReader, savedModulesReader } from './modules.ts';
import { offloadReader, podResolverReader, routingRuleReader, tunnelPeerReader, udpCounterReader } from './overlay.ts';
import { neighbourReader, routeReader } from './routes.ts';
import { runtimeReader } from './runtime.ts';
import { settingReader, versionReader } from './settings.ts';
import { socketReader } from './sockets.ts';
import { diskReader, fstabReader, swapReader } from './storage.ts';
import { sysctlFileReader, sysctlReader } from './sysctl.ts';
import { unitPropertiesReader, unitQueryReader, unitStatusReader } from './systemd.ts';

export const nodeReaders: Reader[] = [
  sysctlFileReader,
  savedModulesReader,
  fstabReader,
  leaseListReader,
  leaseReader,
  cniDirectoryReader,
  cniReader,
  socketReader,
  sysctlReader,
  bridgePortReader,
  linkReader,
  ifconfigReader,
  tunnelPeerReader,
  routingRuleReader,
  offloadReader,
  udpCounterReader,
  podResolverReader,
  connectionTestReader,
  neighbourReader,
  routeReader,
  runtimeReader,
  unitStatusReader,
  unitQueryReader,
  unitPropertiesReader,
  dateReader,
  bootReader,
  collectorGapReader,
  cadvisorReader,
  opensslReader,
  kubeadmCertificateReader,
  loadedModulesReader,
  swapReader,
  diskReader,
  settingReader,
  versionReader,
];
