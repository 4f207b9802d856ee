- id: fitlint
  name: fitlint
  description: Find data leakage in machine-learning scripts and notebooks.
  entry: fitlint check --force-exclude
  language: python
  types_or: [python, jupyter]
  require_serial: true # fitlint starts its own workers.
  minimum_pre_commit_version: "2.9.2"

- id: fitlint-fix
  name: fitlint --fix
  description: Repair the leaks that can be repaired safely, and report the others.
  entry: fitlint check --force-exclude --fix
  language: python
  types_or: [python, jupyter]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
