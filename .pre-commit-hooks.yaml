- id: trimtab-check
  name: trimtab check
  description: Hold changes to agents, skills and prompts to their gates and budget.
  entry: trimtab check --staged
  language: python
  pass_filenames: false
  # A commit that only deletes a skill lists no files, and is the one most worth checking.
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
