server:
  address: 0.0.0.0
snowflake:
  strategy: kubernetes
