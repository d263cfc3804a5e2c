apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: galley
resources:
  - worker.yaml
  - autoscaling.yaml
images:
  # Build the Dockerfile, push it, and name it here.
  - name: galley
    newName: registry.example.org/galley
    newTag: 0.1.0
configMapGenerator:
  - name: galley
    literals:
      - AWS_REGION=us-east-1
