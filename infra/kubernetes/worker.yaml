# Bind this account to the role that the bucket policy calls galley-worker.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: galley-worker
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: galley-worker
spec:
  # KEDA sets the number of replicas.
  selector:
    matchLabels:
      app.kubernetes.io/name: galley-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: galley-worker
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      serviceAccountName: galley-worker
      # Longer than the drain, and the two seconds for handing jobs back.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: worker
          image: galley
          args: [worker, --host, 0.0.0.0, --port, "9090", --drain-seconds, "25", --page-memory, "4096"]
          envFrom:
            - configMapRef:
                name: galley
          env:
            - name: REDIS_URL
              valueFrom:
                secretKeyRef:
                  name: galley-redis
                  key: url
          ports:
            - name: http
              containerPort: 9090
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "2", memory: 2Gi, ephemeral-storage: 2Gi }
            # The CPU limit sets the number of engines. The memory limit is their --page-memory, and room for the worker.
            limits: { cpu: "2", memory: 10Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: downloads
              mountPath: /tmp
      volumes:
        - name: downloads
          emptyDir: {}
