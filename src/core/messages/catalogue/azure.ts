import type { Emitter } from '../row.ts';

export const azureMessages: Emitter = {
  name: "Azure's libraries",
  source: 'Azure/azure-sdk-for-go, Azure/azure-workload-identity',
  rows: [
    {
      means: 'cloud-credentials-missing',
      heard: 'while-ready',
      refines: ['auth-refused', 'volume-mount-failed', 'app-config-invalid'],
      match: [
        'No matching federated identity record found',
        'AADSTS700016',
        'DefaultAzureCredential(:|) failed to',
        'ManagedIdentityCredential(:|) authentication (failed|unavailable)',
        'Identity not found',
        'no AzureAssignedIdentity found',
        'does not have authorization to perform action',
        'no client ID specified. Check pod configuration',
      ],
      says: '{who} has no Azure identity, or may not use it',
      fix: 'Label the pod azure.workload.identity/use: "true", make the federated credential name this issuer, namespace and service account, and give the identity its role.',
      example: 'No matching federated identity record found',
    },
  ],
};
