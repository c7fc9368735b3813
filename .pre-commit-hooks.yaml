# Both build gridproof on their first run, unless it is installed.
- id: gridproof
  name: gridproof
  description: Verify the launches of gridproof.toml
  entry: integrations/pre-commit-hook
  language: script
  files: '\.(cl|clh|cu|cuh|h|hpp|inc|toml)$'
  pass_filenames: false
- id: gridproof-files
  name: gridproof
  description: Verify the changed kernel files, with the facts in their comments
  entry: integrations/pre-commit-hook
  language: script
  files: '\.(cl|cu)$'
  require_serial: true
