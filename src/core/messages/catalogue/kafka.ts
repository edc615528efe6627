import { DAMAGED, LOCKED, OTHER_INSTALL, RESTORE, UNLOCK } from '../advice.ts';
import { afterBackup, type Emitter } from '../row.ts';

const values = { product: 'Kafka' };

export const kafkaMessages: Emitter = {
  name: 'Kafka and its clients',
  source: 'apache/kafka, IBM/sarama',
  rows: [
    {
      means: 'unknown-host',
      values,
      match: ['No resolvable bootstrap urls'],
      example: 'No resolvable bootstrap urls given in bootstrap.servers',
    },
    {
      means: 'auth-refused',
      values,
      match: ['SaslAuthenticationException', 'SASL*authentication (failed|error)', 'failed authentication due to'],
      example: 'org.apache.kafka.common.errors.SaslAuthenticationException: bad login',
    },
    {
      means: 'connect-failed',
      role: 'vague',
      refines: ['no-answer'],
      values,
      match: [
        '(Broker|Node) may not be available',
        'run out of available brokers',
        'NoBrokersAvailable',
        'brokers are down',
        'Timed out waiting for a node assignment',
      ],
      example: 'kafka: client has run out of available brokers to talk to',
    },
    {
      means: 'data-from-other-install',
      proves: true,
      match: [
        'InconsistentClusterIdException',
        "doesn't match stored clusterId",
        'Invalid cluster.id in',
        'INCONSISTENT_CLUSTER_ID',
        "doesn't match stored broker.id",
        "Stored node id {} doesn't match previous node id",
      ],
      says: OTHER_INSTALL,
      fix: afterBackup(
        'Give it the cluster id, or the ZooKeeper data, that its volume was made with. Only if the old cluster is gone for good, empty the volume.',
      ),
      example: 'InconsistentClusterIdException',
    },
    {
      means: 'data-dir-not-empty',
      proves: true,
      match: ['is not in the form of topic-partition'],
      says: '{who} finds a folder in its log directory that is no partition, such as lost+found',
      fix: 'Point log.dirs at a folder below the mount point, or mount the volume with subPath.',
      example: 'is not in the form of topic-partition',
    },
    {
      means: 'stale-lock',
      proves: true,
      match: ['Failed to acquire lock on file .lock in'],
      says: LOCKED,
      fix: UNLOCK,
      example: 'Failed to acquire lock on file .lock in',
    },
    {
      means: 'data-corrupted',
      match: ['CorruptRecordException', 'Malformed line in checkpoint file'],
      says: DAMAGED,
      fix: RESTORE,
      example: 'CorruptRecordException',
    },
  ],
};
