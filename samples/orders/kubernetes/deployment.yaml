apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
spec:
  replicas: 3
  selector:
    matchLabels:
      app: orders
  template:
    metadata:
      labels:
        app: orders
    spec:
      serviceAccountName: orders
      containers:
        - name: orders
          # Replace this with your image of the sample.
          image: registry.example/orders:1
          env:
            - name: SPRING_PROFILES_ACTIVE
              value: kubernetes
            - name: SNOWFLAKE_PUBLICID_KEYS
              valueFrom:
                secretKeyRef:
                  name: orders
                  key: public-id-keys
          ports:
            - containerPort: 8080
          readinessProbe:
            httpGet:
              path: /actuator/health/readiness
              port: 8080
