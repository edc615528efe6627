# Shift-Y in k9s diagnoses the selected row. Copy this file into ~/.config/k9s/plugins/.
plugins:
  podcause:
    shortCut: Shift-Y
    description: Why is it failing
    scopes:
      - pods
      - deployments
      - statefulsets
      - daemonsets
      - replicasets
      - jobs
      - cronjobs
      - services
      - ingresses
      - persistentvolumeclaims
      - nodes
    background: false
    command: env
    args:
      # It may be a list of files, which --kubeconfig does not take.
      - KUBECONFIG=$KUBECONFIG
      - sh
      - -c
      - podcause "$@"; printf '\nPress Enter to return to k9s. '; read -r _
      - sh
      - $RESOURCE_NAME/$NAME
      - --namespace=$NAMESPACE
      - --context=$CONTEXT
