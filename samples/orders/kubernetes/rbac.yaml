apiVersion: v1
kind: ServiceAccount
metadata:
  name: orders
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: snowflake-ids
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: orders-snowflake-ids
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: snowflake-ids
subjects:
  - kind: ServiceAccount
    name: orders
