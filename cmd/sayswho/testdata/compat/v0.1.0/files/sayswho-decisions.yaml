decisions:
  - actionHint: ""
    locator:
      role: button
      name: Remove
    rationale: both remove the kettle
bindings:
  - key: sum
    locator:
      role: status
      name: Total
