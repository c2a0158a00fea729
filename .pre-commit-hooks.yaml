- id: proofcheck
  name: proofcheck
  description: Fails if a step of the paper is suspect
  language: python
  entry: proofcheck check --fail-on suspect
  args: [.]
  files: \.(tex|ltx|sty|def|proofcheck)$
  pass_filenames: false
