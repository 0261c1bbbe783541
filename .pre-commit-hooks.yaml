- id: preflint
  name: preflint
  description: Checks the files that install Kubernetes (k3s, kubeadm, kubespray, CoreDNS).
  language: node
  # pre-commit hides the output of a hook that passes, so warnings have to fail to be seen.
  entry: preflint --base HEAD --max-warnings 0
  # A change to one file, or its removal, can break another.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
