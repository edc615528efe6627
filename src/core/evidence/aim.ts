/** What chose the cluster and the identity that the evidence was read with. It never holds a credential. */
export interface Aim {
  context?: string;
  kubeconfig?: string;
  cluster?: string;
  user?: string;
  as?: string;
  asGroup?: string[];
  /** podcause runs on a node, so the aim holds for what is to be run on one too. */
  isOnNode?: boolean;
}
