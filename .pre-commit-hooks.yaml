# Both hooks look at every document, whatever is staged: an edit to a source
# file, or its removal, breaks citations in documents that did not change.

- id: sayswho
  name: sayswho check
  description: Check the quotes and file:line references in Markdown.
  entry: sayswho check
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: sayswho-fix
  name: sayswho check --fix
  description: Renumber the citations whose text only moved, and check the rest.
  entry: sayswho check --fix
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
