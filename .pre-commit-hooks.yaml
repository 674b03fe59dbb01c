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
