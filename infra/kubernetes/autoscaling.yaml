apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: galley-redis
spec:
  secretTargetRef:
    - { parameter: address, name: galley-redis, key: address }
    - { parameter: password, name: galley-redis, key: password }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: galley-worker
spec:
  scaleTargetRef:
    name: galley-worker
  minReplicaCount: 0
  maxReplicaCount: 100
  pollingInterval: 15
  cooldownPeriod: 120
  # With no worker alive, a due retry stays in "delayed" and a dead worker's job in "active", so all four count.
  # Each listLength is the number of jobs for one pod. Only "prioritized" is meant to size the fleet: the jobs
  # of a fleet that is waiting out an outage gather in "delayed", and more pods would not help.
  triggers:
    - type: redis
      metadata:
        listName: "{galley}:ocr:prioritized"
        listLength: "20"
        enableTLS: "true"
      authenticationRef:
        name: galley-redis
    - type: redis
      metadata:
        listName: "{galley}:ocr:wait"
        listLength: "20"
        enableTLS: "true"
      authenticationRef:
        name: galley-redis
    - type: redis
      metadata:
        listName: "{galley}:ocr:active"
        listLength: "6"
        enableTLS: "true"
      authenticationRef:
        name: galley-redis
    - type: redis
      metadata:
        listName: "{galley}:ocr:delayed"
        listLength: "10000"
        enableTLS: "true"
      authenticationRef:
        name: galley-redis
