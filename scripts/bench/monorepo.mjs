// A company's repository: many services, each with its code, docs, manifests and automation, and a few clusters.
import { manyClusters, times, under } from './clusters.mjs';

const CLUSTERS = 6;
/** One service in so many talks of Kubernetes in its docs and scripts too, and not only in its manifests. */
const DEPLOYS_ITSELF = 5;

const prose = (name) =>
  times(
    6,
    (part) =>
      `## Part ${part}\n\n${`The ${name} service answers requests from a queue and stores the results. `.repeat(5)}\n`,
  ).join('\n');

const guide = (name, commands) => `# ${name}\n\n${prose(name)}
\`\`\`sh
${commands}
\`\`\`

\`\`\`yaml
logLevel: info
workers: 4
\`\`\`
`;

const metadata = (name) => `metadata:
  name: ${name}
  labels:
    app.kubernetes.io/name: ${name}
    app.kubernetes.io/part-of: shop`;

const deployment = (name, namespace) => `apiVersion: apps/v1
kind: Deployment
${metadata(name)}
  namespace: ${namespace}
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: ${name}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ${name}
    spec:
      containers:
        - name: ${name}
          image: registry.example.com/${name}:1.4.2
          args: [serve, --port=8080]
          env:
${times(6, (index) => `            - name: SETTING_${index}\n              value: "${index}"`).join('\n')}
          readinessProbe:
            httpGet: { path: /ready, port: 8080 }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
`;

const service = (name) => `apiVersion: v1
kind: Service
${metadata(name)}
spec:
  selector:
    app.kubernetes.io/name: ${name}
  ports:
    - { name: http, port: 80, targetPort: 8080 }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
${metadata(name)}
spec:
  defaultBackend:
    service:
      name: ${name}
      port: { name: http }
`;

const script = (name, lastStep) => `#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/.."

VERSION="\${1:-$(git describe --tags)}"
IMAGE="registry.example.com/${name}:$VERSION"

log() { printf '%s %s\\n' "$(date +%T)" "$*" >&2; }

for platform in amd64 arm64; do
  log "building for $platform"
  GOARCH="$platform" go build -o "out/$platform/${name}" ./src
done
if [ -n "\${CI:-}" ]; then
  docker build -t "$IMAGE" . && docker push "$IMAGE"
fi
${lastStep}
`;

const tasks = (name) => `- name: Create the user
  ansible.builtin.user:
    name: ${name}
- name: Install the package
  ansible.builtin.apt:
    name: "${name}={{ release | default('1.4.2') }}"
- name: Write the settings
  ansible.builtin.copy:
    dest: /etc/${name}/settings.ini
    content: "workers={{ workers | default(4) }}"
- name: Migrate the database
  ansible.builtin.command: ${name} migrate
`;

const terraform = (name) => `variable "environment" {
  type    = string
  default = "production"
}

resource "aws_s3_bucket" "results" {
  bucket = "${name}-\${var.environment}"
  tags   = { service = "${name}" }
}

resource "aws_sqs_queue" "requests" {
  name                      = "${name}-\${var.environment}"
  message_retention_seconds = 86400
}
`;

const source = (index) => times(40, (line) => `export const step${line} = (value) => value + ${index};\n`).join('');

function serviceFiles(index) {
  const name = `service-${index}`;
  const deploysItself = index % DEPLOYS_ITSELF === 0;
  const rollOut = `kubectl apply -k deploy/\nkubectl rollout status deployment/${name}`;
  const code = times(20, (file) => [`src/part-${file}.${['go', 'ts', 'py', 'java'][file % 4]}`, source(file)]);
  return under(`services/${name}`, {
    ...Object.fromEntries(code),
    'README.md': guide(name, 'make test\nmake build'),
    'docs/operations.md': guide(name, deploysItself ? rollOut : `curl -s https://${name}.example.com/ready | jq .`),
    'settings.json': JSON.stringify({ name, workers: 4, queues: times(20, (queue) => `queue-${queue}`) }, null, 2),
    Dockerfile: `FROM debian:12\nRUN apt-get update && apt-get install -y ca-certificates\nCOPY out/amd64/${name} /usr/bin/\nCMD ["${name}"]\n`,
    Makefile: `NAME := ${name}\n\ntest:\n\tgo test ./...\n\nbuild:\n\tgo build -o out/$(NAME) ./src\n`,
    'scripts/release.sh': script(name, deploysItself ? rollOut : 'log done'),
    'deploy/kustomization.yaml':
      'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n  - deployment.yaml\n  - service.yaml\n',
    'deploy/deployment.yaml': deployment(name, deploysItself ? 'kube-system' : 'shop'),
    'deploy/service.yaml': service(name),
    [`ansible/roles/${name}/tasks/main.yml`]: tasks(name),
    'terraform/main.tf': terraform(name),
  });
}

export function monorepo(fileCount) {
  const files = Object.entries(manyClusters(CLUSTERS));
  for (let index = 0; files.length < fileCount; index++) files.push(...Object.entries(serviceFiles(index)));
  return Object.fromEntries(files.slice(0, fileCount));
}
