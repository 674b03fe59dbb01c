# Strata's own commits pass this hook: `strata check` stands aside while Strata is committing.
- id: strata-check
  name: strata check
  description: Refuse deleted entries, reworded claims, broken links and unreadable files in a Strata store.
  entry: strata check
  language: python
  pass_filenames: false
  require_serial: true
  always_run: true
  stages: [pre-commit]
- id: strata-diff
  name: strata diff
  description: Refuse a commit that makes a fact or a rule false, and say which.
  entry: strata diff --strict
  language: python
  pass_filenames: false
  require_serial: true
  always_run: true
  stages: [pre-commit]
